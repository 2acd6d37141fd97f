/** What the list holds, in what lines, and what is selected. */
import { type Item, itemsOf, needsYou, type Section, sectionsOf } from '@muster/face/sections';
import fuzzysort from 'fuzzysort';
import { shortPath } from '../output/session.ts';
import { type Field, newField, textOf } from './field.ts';
import type { Board, Records } from './model.ts';

/** One line of the list. What needs the user has a second, for what it asks. */
export type Entry =
  { kind: 'gap' } | { kind: 'heading'; section: Section } | { kind: 'item' | 'asks'; item: Item };

/** Below this, the letters are merely scattered over a long text. */
const WEAKEST_MATCH = 0.3;
const LONGEST_SEARCHED = 200;

const nameOf = ({ session, workspace }: Item): string => (session ?? workspace)?.name ?? '';

const SEARCHED: ((item: Item) => string)[] = [
  nameOf,
  ({ session, workspace }) => (session ? session.topic : workspace?.title) ?? '',
  ({ session }) => session?.agent ?? session?.program ?? '',
  ({ session, workspace }) => session?.state ?? workspace?.phase ?? '',
  ({ session }) => (session ? shortPath(session.cwd) : ''),
  ({ session }) => session?.detail?.text.slice(0, LONGEST_SEARCHED) ?? '',
  ({ workspace }) => workspace?.branch ?? '',
  ({ workspace }) => workspace?.project.name ?? '',
];

/** Best first. A name needs only to hold the letters in order. */
function search(items: readonly Item[], query: string): Item[] {
  const byName = fuzzysort.go(query, items, { key: nameOf });
  const byRest = fuzzysort.go(query, items, { keys: SEARCHED, threshold: WEAKEST_MATCH });
  // Its cache would otherwise keep every text that was ever searched.
  fuzzysort.cleanup();
  return [...new Set([...byName, ...byRest].map(({ obj }) => obj))];
}

/** The list anew, and the best match of the filter if there is one. A session keeps its workspace above it. */
function relist(board: Board): { board: Board; best?: Item } {
  const all = itemsOf(board);
  const query = textOf(board.filter).trim().slice(0, LONGEST_SEARCHED);
  const found = query ? search(all, query) : all;
  const kept = new Set(found);
  const homes = new Set(found.map(({ workspace }) => workspace));
  const shown = all.filter((item) => kept.has(item) || (!item.session && homes.has(item.workspace)));
  const sections = sectionsOf(shown, board.grouping);
  const listed = sections.flatMap(({ items }) => items);
  const ids = new Set(listed.map(({ id }) => id));
  return {
    board: { ...board, sections, listed },
    best: query ? found.find(({ id }) => ids.has(id)) : undefined,
  };
}

/** Selects the best match. With no filter left, the selection stays. */
export function withFilter(before: Board, filter: Field): Board {
  if (textOf(filter) === textOf(before.filter)) return { ...before, filter };
  const { board, best } = relist({ ...before, filter });
  const kept = board.listed.find(({ id }) => id === board.selected);
  return { ...board, selected: (best ?? kept ?? board.listed[0])?.id };
}

/** When what was selected has gone, what takes its place is selected. */
export function withChange(
  before: Board,
  change: Partial<Records & Pick<Board, 'grouping' | 'awaited'>>,
): Board {
  const { board } = relist({ ...before, ...change });
  // Workspaces can come first, and one of them would keep the selection from a session that needs the user.
  if (!board.sessions) return board;
  const { listed } = board;
  const place = before.listed.findIndex(({ id }) => id === board.selected);
  const heir = listed[Math.max(0, Math.min(place, listed.length - 1))];
  const find = (wanted?: string): Item | undefined => listed.find(({ id }) => id === wanted);
  const arrived = find(board.awaited);
  const selected = (arrived ?? find(board.selected) ?? heir)?.id;
  return { ...board, selected, awaited: arrived ? undefined : board.awaited };
}

/** Selects an item now, or as soon as it is known. The filter is dropped if it would hide it. */
export function goTo(board: Board, id: string): Board {
  const shown = board.listed.some((item) => item.id === id) ? board : withFilter(board, newField());
  return withChange(shown, { awaited: id });
}

export function moveSelection(board: Board, by: number): Board {
  const { listed, selected } = board;
  const at = listed.findIndex(({ id }) => id === selected) + by;
  return { ...board, selected: listed[Math.max(0, Math.min(at, listed.length - 1))]?.id, awaited: undefined };
}

export function entriesOf(sections: readonly Section[], { gaps }: { gaps: boolean }): Entry[] {
  const entries: Entry[] = [];
  for (const section of sections) {
    if (gaps && entries.length > 0) entries.push({ kind: 'gap' });
    entries.push({ kind: 'heading', section });
    for (const item of section.items) {
      entries.push({ kind: 'item', item });
      if (needsYou(item)) entries.push({ kind: 'asks', item });
    }
  }
  return entries;
}

/** Scrolls as little as keeps the selection in sight, with a line on each side where there is room. */
export function scrollTop(entries: readonly Entry[], height: number, { selected, top }: Board): number {
  const isSelected = (entry: Entry): boolean => 'item' in entry && entry.item.id === selected;
  const [first, last] = [entries.findIndex(isSelected), entries.findLastIndex(isSelected)];
  const margin = height >= 4 ? 1 : 0;
  const following = Math.min(Math.max(top, last + margin - height + 1), first - margin);
  return Math.max(0, Math.min(following, entries.length - height));
}
