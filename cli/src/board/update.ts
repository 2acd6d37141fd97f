/** The one place where the board changes: a pure function of the board and what happened. */
import type { Session } from '@muster/protocol/sessions';
import { byUrgency } from '@muster/protocol/states';
import { newField } from './field.ts';
import { LONGEST_TEXT, type Press } from './input.ts';
import { layoutOf } from './layout.ts';
import { scrollTop, withFilter, withSessions } from './listing.ts';
import { type Board, BROWSE, enter, type Notice, say, type Step } from './model.ts';
import { type Mode, rulesOf } from './modes/modes.ts';
import { keyOf } from './modes/rules.ts';

/** What came of a job. */
export interface Outcome {
  notice?: Notice;
  /** A session to go to. */
  select?: string;
  /** A session as the job left it, which the roster may not show yet. */
  changed?: Session;
  learned?: Pick<Board, 'agents'>;
}

export type Message =
  | { type: 'press'; press: Press }
  | { type: 'sessions'; sessions: Iterable<Session> }
  | { type: 'world'; change: Partial<Pick<Board, 'size' | 'palette' | 'now' | 'connected'>> }
  /** `from` is the mode that was submitted to start the job, if one was. */
  | { type: 'finished'; outcome: Outcome; from?: Mode }
  /** The board as it is now has reached the screen. */
  | { type: 'drawn' };

function onPress(before: Board, press: Press): Step {
  const { mode, submitted } = before;
  const board = { ...before, notice: undefined };
  if (mode.kind !== 'browse' && ['esc', 'ctrl-c'].includes(keyOf(press)))
    return enter(mode.kind === 'filter' ? withFilter(board, newField()) : board, BROWSE);
  if (submitted) return { board: before };
  if ('paste' in press && press.paste.length > LONGEST_TEXT)
    return say(board, 'error', 'That paste is over 1 MB. Put the text in a file, and name the file.');
  return rulesOf(mode).press(board, mode, press);
}

/** The filter is dropped if it would hide the session. */
function goTo(board: Board, id: string): Board {
  const shown = board.listed.some((session) => session.id === id) ? board : withFilter(board, newField());
  const awaiting = { ...shown, awaited: id };
  return board.sessions ? withSessions(awaiting, board.sessions) : awaiting;
}

function onFinished(before: Board, { notice, select, changed, learned }: Outcome, from?: Mode): Board {
  if (learned) return { ...before, ...learned, notice: notice ?? before.notice };
  const sessions = before.sessions?.map((session) => (session.id === changed?.id ? changed : session));
  const known = sessions && changed ? withSessions(before, sessions) : before;
  const board = { ...(select ? goTo(known, select) : known), notice };
  if (!board.submitted || from !== board.mode) return board;
  return enter(board, notice?.kind === 'error' ? board.mode : BROWSE).board;
}

function onDrawn(board: Board): Board {
  const { mode, submitted } = board;
  const { drawn } = rulesOf(mode);
  const room = drawn && !submitted && layoutOf(board).room;
  return room ? { ...board, mode: drawn(board, mode, room) } : board;
}

export function update(board: Board, message: Message): Step {
  switch (message.type) {
    case 'press':
      return onPress(board, message.press);
    case 'sessions':
      return { board: withSessions(board, [...message.sessions].sort(byUrgency)) };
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
