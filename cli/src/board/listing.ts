/** Which sessions the list holds, in what lines, and which of them is selected. */
import type { Session } from '@muster/protocol/sessions';
import { type Group, groupOf, GROUPS } from '@muster/protocol/states';
import fuzzysort from 'fuzzysort';
import { shortPath } from '../output/session.ts';
import { type Field, textOf } from './field.ts';
import type { Board } from './model.ts';

/** One line of the list. A session that needs the user has a second, for what it asks. */
export type Entry =
  | { kind: 'gap' }
  | { kind: 'heading'; group: Group; count: number }
  | { kind: 'session' | 'asks'; session: Session };

/** Below this, the letters are merely scattered over a long text. */
const WEAKEST_MATCH = 0.3;
const LONGEST_SEARCHED = 200;

const SEARCHED: ((session: Session) => string)[] = [
  ({ name }) => name,
  ({ topic }) => topic ?? '',
  ({ agent, program }) => agent ?? program,
  ({ state }) => state,
  ({ cwd }) => shortPath(cwd),
  ({ detail }) => detail?.text.slice(0, LONGEST_SEARCHED) ?? '',
];

/** Best first. A name needs only to hold the letters in order. */
function search(sessions: readonly Session[], filter: Field): readonly Session[] {
  const query = textOf(filter).trim().slice(0, LONGEST_SEARCHED);
  if (!query) return sessions;
  const byName = fuzzysort.go(query, sessions, { key: 'name' });
  const byRest = fuzzysort.go(query, sessions, { keys: SEARCHED, threshold: WEAKEST_MATCH });
  // Its cache would otherwise keep every text that was ever searched.
  fuzzysort.cleanup();
  return [...new Set([...byName, ...byRest].map(({ obj }) => obj))];
}

function inOrder(sessions: readonly Session[], found: readonly Session[]): readonly Session[] {
  const kept = new Set(found);
  return sessions.filter((session) => kept.has(session));
}

/** Selects the best match. With no filter left, the selection stays. */
export function withFilter(board: Board, filter: Field): Board {
  if (textOf(filter) === textOf(board.filter)) return { ...board, filter };
  const sessions = board.sessions ?? [];
  const found = search(sessions, filter);
  const selected = (textOf(filter).trim() ? undefined : board.selected) ?? found[0]?.id;
  return { ...board, filter, listed: inOrder(sessions, found), selected };
}

/** When the selected session has gone, the one that takes its place is selected. */
export function withSessions(board: Board, sessions: readonly Session[]): Board {
  const listed = inOrder(sessions, search(sessions, board.filter));
  const place = board.listed.findIndex(({ id }) => id === board.selected);
  const heir = listed[Math.max(0, Math.min(place, listed.length - 1))];
  const find = (wanted?: string): Session | undefined => listed.find(({ id }) => id === wanted);
  const arrived = find(board.awaited);
  const selected = (arrived ?? find(board.selected) ?? heir)?.id;
  return { ...board, sessions, listed, selected, awaited: arrived ? undefined : board.awaited };
}

export function moveSelection(board: Board, by: number): Board {
  const { listed, selected } = board;
  const at = listed.findIndex(({ id }) => id === selected) + by;
  return { ...board, selected: listed[Math.max(0, Math.min(at, listed.length - 1))]?.id, awaited: undefined };
}

export function entriesOf(listed: readonly Session[], { gaps }: { gaps: boolean }): Entry[] {
  const entries: Entry[] = [];
  for (const group of GROUPS) {
    const members = listed.filter((session) => groupOf(session) === group);
    if (members.length === 0) continue;
    if (gaps && entries.length > 0) entries.push({ kind: 'gap' });
    entries.push({ kind: 'heading', group, count: members.length });
    for (const session of members) {
      entries.push({ kind: 'session', session });
      if (session.needsYou) entries.push({ kind: 'asks', session });
    }
  }
  return entries;
}

/** Scrolls as little as keeps the selection in sight, with a line on each side where there is room. */
export function scrollTop(entries: readonly Entry[], height: number, { selected, top }: Board): number {
  const isSelected = (entry: Entry): boolean => 'session' in entry && entry.session.id === selected;
  const [first, last] = [entries.findIndex(isSelected), entries.findLastIndex(isSelected)];
  const margin = height >= 4 ? 1 : 0;
  const following = Math.min(Math.max(top, last + margin - height + 1), first - margin);
  return Math.max(0, Math.min(following, entries.length - height));
}
