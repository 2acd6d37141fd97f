/** What the pane says of a session above its preview, and of a workspace in place of one. */
import { contextOf, modelOf, subscriptionLines, tokensOf } from '@muster/face/usage';
import type { Item } from '@muster/face/sections';
import { count } from '@muster/face/wording';
import type { Pull } from '@muster/protocol/github';
import { isHosted } from '@muster/protocol/hosted';
import { isPending } from '@muster/protocol/prompts';
import type { Session } from '@muster/protocol/sessions';
import type { Size } from '@muster/protocol/terminal';
import { printable } from '@muster/protocol/text';
import type { Workspace } from '@muster/protocol/workspaces';
import { checkSign, checksSummary, pullLabel, pullState } from '../../github/wording.ts';
import { style } from '../../output/style.ts';
import { badgeLabel } from '../../review/lines.ts';
import { diffSize } from '../../workspaces/wording.ts';
import type { Board } from '../model.ts';
import { styled, wrapStyled } from '../styled.ts';
import { fit, type Line, span } from '../text.ts';

type Fact = [label: string, ...lines: (string | false | null | undefined)[]];

const LABEL_WIDTH = 10;
/** A shorter pane is all preview. */
const ROWS_FOR_FACTS = 8;
const CHECK_ORDER = ['failed', 'pending', 'passed'];

const joined = (parts: readonly (string | false | undefined)[], by = style.dim(' · ')): string =>
  parts.filter(Boolean).join(by);

function whyNoChecks(workspace: Workspace, { github }: Item): string | undefined {
  if (workspace.kind === 'folder') return undefined;
  if (!isHosted(workspace)) return 'No CI: it has no remote on GitHub.';
  return github?.problem ? printable(`${github.pull ? 'Stale' : 'No CI'}: ${github.problem}`) : undefined;
}

function usageOf(session: Session, now: number): string {
  const [context, tokens] = [contextOf(session.usage), tokensOf(session.usage)];
  const parts = [modelOf(session.usage), context && `context ${context}`, tokens && `${tokens} tokens`];
  return joined([...parts, ...subscriptionLines([session], now)], ' · ');
}

function sessionFacts({ prompts, now }: Board, session: Session, item: Item): string[] {
  const { workspace, github } = item;
  const resetsAt = session.detail?.resetsAt;
  const queued = prompts.filter((prompt) => prompt.session === session.id && isPending(prompt));
  const problem = workspace && github?.problem && whyNoChecks(workspace, item);
  return [
    workspace &&
      joined([
        printable(workspace.branch ?? workspace.name),
        diffSize(workspace.diff),
        Boolean(github?.pull) && pullLabel(github),
        ...workspace.badges.map(badgeLabel),
        problem ? style.yellow(problem) : false,
      ]),
    style.dim(usageOf(session, now)),
    resetsAt && style.yellow(`Its limit resets at ${new Date(resetsAt).toLocaleString()}`),
    queued[0] && style.yellow(printable(`${count(queued.length, 'prompt')} queued: ${queued[0].preview}`)),
  ].flatMap((line) => line || []);
}

function pullFacts(pull: Pull): Fact[] {
  const checks = pull.checks.toSorted((a, b) => CHECK_ORDER.indexOf(a.state) - CHECK_ORDER.indexOf(b.state));
  return [
    ['Pull', `${style.bold(`#${pull.number}`)} ${printable(pull.title)}`, pullState(pull)],
    [
      'Checks',
      checksSummary(pull),
      ...checks.map(({ state, name }) => `${checkSign(state)} ${printable(name)}`),
    ],
  ];
}

function workspaceFacts(workspace: Workspace, item: Item): Fact[] {
  const { title, branch, base, diff, commits, uncommitted, summary, next, blocker, badges } = workspace;
  const reason = whyNoChecks(workspace, item);
  const changes = [
    diff.files > 0 && `${count(diff.files, 'file')} ${diffSize(diff)}`,
    commits > 0 && count(commits, 'commit'),
    uncommitted > 0 && style.yellow(`${uncommitted} uncommitted`),
  ];
  return [
    ['Purpose', printable(title)],
    ['Blocker', blocker && style.red(printable(blocker))],
    ['Summary', summary && printable(summary)],
    ['Next', next && printable(next)],
    ['Branch', branch && printable(base && base !== branch ? `${branch} → ${base}` : branch)],
    ['Changes', branch && (joined(changes) || style.dim('none'))],
    ['Review', joined(badges.map(badgeLabel), '   ')],
    ['GitHub', reason && style.yellow(reason)],
    ...(item.github?.pull ? pullFacts(item.github.pull) : []),
  ];
}

function factLines([label, ...texts]: Fact, width: number): Line[] {
  const rows = texts.flatMap((text) => (text ? wrapStyled(text, width - LABEL_WIDTH) : []));
  return rows.map((row, at) => [...fit([span(at === 0 ? label : '', 'dim')], LABEL_WIDTH), ...row]);
}

export function factsOf(board: Board, item: Item | undefined, room: Size): Line[] {
  if (item?.session) {
    const lines = room.rows < ROWS_FOR_FACTS ? [] : sessionFacts(board, item.session, item).map(styled);
    return lines.length > 0 && room.rows >= 2 * ROWS_FOR_FACTS ? [...lines, []] : lines;
  }
  if (!item?.workspace) return [];
  const blocks = workspaceFacts(item.workspace, item).map((fact) => factLines(fact, room.cols));
  const airy = blocks.flatMap((lines) => (lines.length > 0 ? [[], ...lines] : []));
  return (airy.length <= room.rows ? airy : blocks.flat()).slice(0, room.rows);
}
