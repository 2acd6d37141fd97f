/** The lines of the list. */
import { basename } from 'node:path';
import { asksOf } from '@muster/face/wording';
import { contextOf, modelOf } from '@muster/face/usage';
import { type Item, needsYou, type Section } from '@muster/face/sections';
import type { Session } from '@muster/protocol/sessions';
import type { Workspace } from '@muster/protocol/workspaces';
import { pullLabel } from '../../github/wording.ts';
import { age, LOOKS, stateLabel } from '../../output/session.ts';
import { badgeLabel } from '../../review/lines.ts';
import { diffSize, PHASE_TONES } from '../../workspaces/wording.ts';
import type { Entry } from '../listing.ts';
import type { Board } from '../model.ts';
import { styled } from '../styled.ts';
import { fit, gap, type Line, lineWidth, span, spread, widthOf } from '../text.ts';

type Column = (session: Session, item: Item) => string;

/** Shown as far as they leave room for the topic, the first before the others. */
const EXTRAS: { text: Column; widest: number }[] = [
  { text: ({ agent, program }) => agent ?? program, widest: 9 },
  { text: ({ usage }) => contextOf(usage).padStart(usage?.contextTokens ? 4 : 0), widest: 5 },
  {
    text: ({ cwd }, { nested, workspace }) => (nested ? '' : (workspace?.project.name ?? basename(cwd))),
    widest: 14,
  },
  { text: ({ usage }) => modelOf(usage), widest: 16 },
];
const INDENT = 2;
const LEAST_TOPIC = 28;
/** The marker, the sign, and the spaces between the columns that are always there. */
const FIXED = 13;

interface Columns {
  name: number;
  state: number;
  /** Room for a pull request's number and one sign. A longer label pushes the diff aside. */
  pull: number;
  extras: { text: Column; width: number }[];
}

/** Measured over the whole list, so that columns keep still while it scrolls. */
export function columnsOf(listed: readonly Item[], width: number): Columns {
  const widest = (text: Column, most: number): number =>
    Math.min(
      most,
      Math.max(
        0,
        ...listed.map((item) => (item.session ? widthOf(text(item.session, item).slice(0, 64)) : 0)),
      ),
    );
  const indented: Column = ({ name }, { nested }) => ' '.repeat(nested ? INDENT : 0) + name;
  const name = widest(indented, Math.max(8, Math.min(28, Math.floor(width * 0.3))));
  const state = width < 44 ? 0 : widest(stateLabel, 14);
  let room = width - FIXED - name - state - LEAST_TOPIC;
  const extras = EXTRAS.map(({ text, widest: most }) => ({ text, width: widest(text, most) })).filter(
    (extra) => extra.width > 0 && (room -= extra.width + 2) >= 0,
  );
  const pulls = listed.map(({ github }) => (github?.pull ? `#${github.pull.number} ✓`.length : 0));
  return { name, state, pull: Math.max(0, ...pulls), extras };
}

function sessionLine(
  session: Session,
  item: Item,
  { now, selected }: Board,
  columns: Columns,
  width: number,
): Line {
  const indent = item.nested ? INDENT : 0;
  const { sign, tone } = LOOKS[session.state];
  const { needsYou: waits, topic, detail } = session;
  const name = waits || session.id === selected ? span(session.name, 'bold') : span(session.name);
  const about = topic ?? (waits ? '' : (detail?.text ?? ''));
  const waited = age(session.since, now).padStart(4);
  const right = [
    ...columns.extras.flatMap((extra) => [
      gap(2),
      ...fit([span(extra.text(session, item), 'dim')], extra.width),
    ]),
    gap(columns.state && 2),
    ...fit([span(stateLabel(session), session.quiet ? 'yellow' : tone)], columns.state),
    waits ? span(waited, 'bold') : span(waited, 'dim'),
    gap(1),
  ];
  // With no topic beside it, a long name may use that room too.
  const left = about ? [...fit([name], columns.name - indent), gap(2), span(about, 'dim')] : [name];
  return spread([gap(indent), span(`${sign} `, tone), ...left], right, width);
}

function pullCell({ github }: Item): Line {
  if (github?.pull) return styled(pullLabel({ ...github, needsYou: false }));
  return github?.problem ? [span('no CI', 'dim')] : [];
}

/** The badges give way first, then the branch. */
function workspaceLine(workspace: Workspace, item: Item, columns: Columns, width: number): Line {
  const { name, branch, diff, badges, phase } = workspace;
  const left = [
    needsYou(item) ? span('✗ ', 'red') : span('◆ ', 'dim'),
    span(name, 'bold'),
    span(phase === 'waiting' || phase === 'blocked' ? `  ${phase}` : '', PHASE_TONES[phase]),
    span(branch && branch !== name ? `  ${branch}` : '', 'dim'),
  ];
  const pull = pullCell(item);
  const cells = [
    gap(2),
    ...styled(diffSize(diff)),
    gap(columns.pull && 2),
    ...pull,
    gap(columns.pull - lineWidth(pull)),
    gap(1),
  ];
  const fullest = [...badges.flatMap((badge) => [gap(2), ...styled(badgeLabel(badge))]), ...cells];
  return spread(left, lineWidth([...left, ...fullest]) <= width ? fullest : cells, width);
}

function headingLine({ title, isUrgent, items }: Section): Line {
  const name = isUrgent ? span(title, 'bold', LOOKS.permission.tone) : span(title.toUpperCase(), 'dim');
  return [gap(1), name, span(`  ${items.filter(({ nested }) => !nested).length}`, 'dim')];
}

export function entryLine(entry: Entry, board: Board, columns: Columns, width: number): Line {
  if (entry.kind === 'gap') return [];
  if (entry.kind === 'heading') return headingLine(entry.section);
  const { item } = entry;
  const marker = [span(item.id === board.selected ? '▌' : ' ', 'bold'), gap(1)];
  const room = width - lineWidth(marker);
  if (entry.kind === 'asks') return [...marker, ...spread([gap(2), span(asksOf(item))], [gap(1)], room)];
  if (item.session) return [...marker, ...sessionLine(item.session, item, board, columns, room)];
  return item.workspace ? [...marker, ...workspaceLine(item.workspace, item, columns, room)] : [];
}
