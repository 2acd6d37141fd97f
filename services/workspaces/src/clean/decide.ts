/** Whether a worktree can go: a pure function of what was found out about it. */
import type { Holdings } from '@muster/protocol/git';
import type { Session } from '@muster/protocol/sessions';
import { groupOf } from '@muster/protocol/states';
import type { CleanPlan } from '@muster/protocol/workspaces';

export interface PullAnswer {
  pull: { number: number; state: 'open' | 'merged' | 'closed'; headOid: string } | null;
  /** Why GitHub could not be asked. */
  problem: string | null;
}

/** A running session that is in the worktree. */
export interface Occupant extends Pick<
  Session,
  'id' | 'name' | 'agent' | 'state' | 'needsYou' | 'seen' | 'since'
> {
  /** It was started somewhere else. */
  visitor: boolean;
  /** It is a shell with nothing running in it. */
  atPrompt: boolean;
}

export interface Facts extends PullAnswer {
  /** The user asked for this one. */
  named: boolean;
  holdings: Holdings;
  occupants: Occupant[];
  /** Files with unsaved changes in the browser. */
  unsaved: string[];
}

type Decision = Pick<CleanPlan, 'verdict' | 'reasons'>;

const SHOWN = 3;

function some(names: string[]): string {
  const more = names.length > SHOWN ? ` and ${names.length - SHOWN} more` : '';
  return `${names.slice(0, SHOWN).join(', ')}${more}`;
}

const commits = (count: number): string => (count === 1 ? '1 commit' : `${count} commits`);

/** Whether its commits are all somewhere else for good, and why or why not. */
function progressOf({ pull, problem, named, holdings }: Facts): [finished: boolean, reason: string] {
  const { base, beyondBase, beyondMerged } = holdings;
  const merged = pull?.state === 'merged' && !problem;
  if (pull?.state === 'open') return [false, `Pull request #${pull.number} is open.`];
  if (merged && (beyondMerged === 0 || beyondBase === 0))
    return [true, `Pull request #${pull.number} is merged.`];
  if (named && beyondBase === 0) return [true, `It has nothing that ${base} lacks.`];
  if (merged && beyondMerged === null)
    return [
      false,
      `Pull request #${pull.number} was merged at a commit that is not here. Fetch it, then try again.`,
    ];
  if (merged)
    return [
      false,
      `Pull request #${pull.number} was merged without ${commits(beyondMerged ?? 0)} of this branch.`,
    ];

  const github = problem
    ? `Whether it is merged is not known: ${problem}`
    : pull
      ? `Pull request #${pull.number} was closed unmerged.`
      : 'It has no pull request.';
  if (beyondBase === null) return [false, `It has no base to compare with. ${github}`];
  if (beyondBase === 0)
    return [false, `It has nothing that ${base} lacks, so it goes if you name it. ${github}`];
  return [false, `It has ${commits(beyondBase)} that ${base} lacks. ${github}`];
}

function occupancy(occupant: Occupant): string | false {
  const { name, agent, visitor, atPrompt } = occupant;
  if (visitor) return `${name}, of another workspace, is in it.`;
  if (!agent) return !atPrompt && `${name} is running a program there.`;
  const group = groupOf(occupant);
  return group === 'needs-you'
    ? `${name} is waiting for you there.`
    : group === 'working' && `${name} is working there.`;
}

function obstaclesOf({ holdings, occupants, unsaved }: Facts): string[] {
  const { locked, operation, nested, uncommitted, untracked, hidden, stranded } = holdings;
  const lists: [label: string, names: string[]][] = [
    ['Uncommitted changes', uncommitted],
    ['Untracked files', untracked],
    ['Edits hidden by skip-worktree or assume-unchanged', hidden],
    ['Commits on no branch', stranded.map((oid) => oid.slice(0, 10))],
    ['Nested worktrees or repositories', nested],
    ['Unsaved edits in the browser', unsaved],
  ];
  return [
    ...lists.map(([label, names]) => names.length > 0 && `${label}: ${some(names)}.`),
    operation !== null && `A ${operation} is under way.`,
    locked !== null && `It is locked${locked && ` (${locked})`}.`,
    ...occupants.map(occupancy),
  ].filter((reason) => reason !== false);
}

export function decide(facts: Facts): Decision {
  const [finished, reason] = progressOf(facts);
  const obstacles = obstaclesOf(facts);
  if (finished)
    return obstacles.length > 0
      ? { verdict: 'blocked', reasons: obstacles }
      : { verdict: 'ready', reasons: [reason] };
  const leftOut = facts.pull?.state === 'merged' && !facts.problem;
  return { verdict: leftOut ? 'blocked' : 'unfinished', reasons: [reason, ...obstacles] };
}
