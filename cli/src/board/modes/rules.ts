import type { Size } from '@muster/protocol/terminal';
import type { Press } from '../input.ts';
import type { Board, Step } from '../model.ts';
import type { Line } from '../text.ts';

/** A key and what it does. The line of help drops hints from the end, but never one that is `pinned`. */
export type Hint = readonly [key: string, does: string, pinned?: boolean];

export interface ModeRules<M> {
  /** Esc and Ctrl-C close every mode, and do not come here. */
  press(board: Board, mode: M, press: Press, room: Size): Step;
  hints(board: Board, mode: M): Hint[];
  /** Lines just above the line of help. */
  status?(board: Board, mode: M, width: number): Line[];
  /** Lines below the preview, within `room`. */
  sheet?(board: Board, mode: M, room: Size): Line[];
  /** Lines in place of the list and the preview, within `room`. */
  page?(board: Board, mode: M, room: Size): Line[];
  /** The mode once the user has had its sheet or page before their eyes. */
  drawn?(board: Board, mode: M, room: Size): M;
}

export const keyOf = (press: Press): string => ('key' in press ? press.key : '');
