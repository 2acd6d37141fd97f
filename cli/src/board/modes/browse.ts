/** Moving through the list, and narrowing it. */
import { edit, fieldLine, textOf } from '../field.ts';
import { KEYS, labelOf } from '../keys/keys.ts';
import { moveSelection, withFilter } from '../listing.ts';
import { type Board, BROWSE, enter } from '../model.ts';
import { type Line, span, spread } from '../text.ts';
import { type Hint, keyOf, type ModeRules } from './rules.ts';
import { stepOf } from './scroll.ts';

export type BrowseMode = { kind: 'browse' };
export type FilterMode = { kind: 'filter' };

const PINNED = ['esc', '?', 'q'];

function filterLine({ filter, listed, sessions = [] }: Board, width: number, focused: boolean): Line {
  const count = ` ${listed.filter(({ session }) => session).length} of ${sessions.length}`;
  const placeholder = 'name, topic, agent, state, folder or branch';
  const typed = fieldLine(filter, width - 2 - count.length, { placeholder, focused });
  return spread([span('/ ', 'bold'), ...typed], [span(count, 'dim')], width);
}

export const browse: ModeRules<BrowseMode> = {
  press: (board, _, press) => KEYS.find(({ keys }) => keys.includes(keyOf(press)))?.run(board) ?? { board },
  hints: (board) =>
    KEYS.flatMap(({ keys: [key = ''], hint }): Hint[] => {
      const does = hint?.(board);
      return does ? [[labelOf(key), does, PINNED.includes(key)]] : [];
    }),
  status: (board, _, width) => (textOf(board.filter) ? [filterLine(board, width, false)] : []),
};

export const filter: ModeRules<FilterMode> = {
  press(board, _, press) {
    if (keyOf(press) === 'enter') return enter(board, BROWSE);
    const step = stepOf(keyOf(press), 10);
    return { board: step ? moveSelection(board, step) : withFilter(board, edit(board.filter, press)) };
  },
  hints: () => [
    ['↑↓', 'move'],
    ['enter', 'keep the filter'],
    ['esc', 'clear', true],
  ],
  status: (board, _, width) => [filterLine(board, width, true)],
};
