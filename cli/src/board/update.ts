/** The one place where the board changes: a pure function of the board and what happened. */
import { newField } from './field.ts';
import { LONGEST_TEXT, type Press } from './input.ts';
import type { Outcome } from './jobs/outcome.ts';
import { layoutOf } from './layout.ts';
import { goTo, scrollTop, withChange, withFilter } from './listing.ts';
import { type Board, BROWSE, enter, type Records, say, type Step } from './model.ts';
import { type Mode, rulesOf } from './modes/modes.ts';
import { keyOf } from './modes/rules.ts';

export type Message =
  | { type: 'press'; press: Press }
  | { type: 'records'; change: Partial<Records> }
  | { type: 'world'; change: Partial<Pick<Board, 'size' | 'palette' | 'now' | 'connected'>> }
  /** `from` is the mode that was submitted to start the job, if one was. */
  | { type: 'finished'; outcome: Outcome; from?: Mode }
  /** The board as it is now has reached the screen. */
  | { type: 'drawn' };

function onPress(before: Board, press: Press): Step {
  const { mode, submitted } = before;
  const board = { ...before, notice: undefined };
  if (mode.kind !== 'browse' && ['esc', 'ctrl-c'].includes(keyOf(press)))
    return enter(
      mode.kind === 'filter' ? withFilter(board, newField()) : board,
      ('back' in mode && mode.back) || BROWSE,
    );
  if (submitted) return { board: before };
  if ('paste' in press && press.paste.length > LONGEST_TEXT)
    return say(board, 'error', 'That paste is over 1 MB. Put the text in a file, and name the file.');
  return rulesOf(mode).press(board, mode, press, layoutOf(board).room);
}

function onFinished(before: Board, { notice, select, changed, open, learned }: Outcome, from?: Mode): Board {
  if (learned) return { ...before, ...learned, notice: notice ?? before.notice };
  const sessions = before.sessions?.map((session) => (session.id === changed?.id ? changed : session));
  const known = changed ? withChange(before, { sessions }) : before;
  const isAwaited = known.submitted && from === known.mode;
  // What the user has begun since keeps the keyboard and the selection.
  if (!isAwaited && known.mode.kind !== 'browse') return { ...known, notice };
  const board = { ...(select ? goTo(known, select) : known), notice };
  if (open) return enter(board, { ...open, back: isAwaited ? from : undefined }).board;
  return enter(board, notice?.kind === 'error' ? board.mode : BROWSE).board;
}

function onDrawn(board: Board): Board {
  const { mode, submitted } = board;
  const { drawn } = rulesOf(mode);
  return drawn && !submitted ? { ...board, mode: drawn(board, mode, layoutOf(board).room) } : board;
}

export function update(board: Board, message: Message): Step {
  switch (message.type) {
    case 'press':
      return onPress(board, message.press);
    case 'records':
      return { board: withChange(board, message.change) };
    case 'world':
      return { board: { ...board, ...message.change } };
    case 'finished':
      return { board: onFinished(board, message.outcome, message.from) };
    case 'drawn':
      return { board: onDrawn(board) };
  }
}

/** Brings the selection into sight. It is done once before drawing, however many keys came. */
export function scrolled(board: Board): Board {
  const { list, entries } = layoutOf(board);
  return list ? { ...board, top: scrollTop(entries, list.rows, board) } : board;
}
