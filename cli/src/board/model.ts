/** All that the board knows. It changes only in `update`, and the screen is a function of it. */
import type { Agent } from '@muster/protocol/agents';
import type { Session } from '@muster/protocol/sessions';
import type { Size } from '@muster/protocol/terminal';
import { type Field, newField } from './field.ts';
import type { Job } from './jobs.ts';
import type { Mode } from './modes/modes.ts';
import type { Palette } from './palette.ts';

export interface Notice {
  kind: 'busy' | 'done' | 'error';
  text: string;
}

export interface Board {
  size: Size;
  palette: Palette;
  now: number;
  /** Where the board was opened: its folder, the prefix key, and the session that it runs in, if any. */
  place: { cwd: string; prefix: string; ownSession?: string; banner?: string };
  connected: boolean;
  /** Most urgent first. Unknown until the roster has arrived. */
  sessions?: readonly Session[];
  agents?: readonly Agent[];
  filter: Field;
  /** The sessions that pass the filter. */
  listed: readonly Session[];
  /** By id, so that it stays on its session when the order changes. */
  selected?: string;
  /** A session to select as soon as it is on the roster. */
  awaited?: string;
  /** The first line of the list that is in sight. */
  top: number;
  /** The preview has the whole screen. */
  zoomed: boolean;
  mode: Mode;
  /** The mode's job is under way. It stays open, so that nothing typed is lost if the job fails. */
  submitted: boolean;
  notice?: Notice;
}

/** The next board, and what to do outside it. */
export interface Step {
  board: Board;
  job?: Job;
}

export const BROWSE: Mode = { kind: 'browse' };

export function newBoard(start: Pick<Board, 'size' | 'palette' | 'now' | 'place' | 'awaited'>): Board {
  const rest = { connected: true, listed: [], top: 0, zoomed: false, submitted: false };
  return { ...start, ...rest, filter: newField(), mode: BROWSE };
}

export const selectedOf = ({ listed, selected }: Board): Session | undefined =>
  listed.find(({ id }) => id === selected);

export const enter = (board: Board, mode: Mode): Step => ({ board: { ...board, mode, submitted: false } });

export const say = (board: Board, kind: Notice['kind'], text: string): Step => ({
  board: { ...board, notice: { kind, text } },
});

/** Starts a job, and says so until it ends. */
export const begin = (board: Board, job: Job, doing: string): Step => ({ ...say(board, 'busy', doing), job });

/** Starts the job of the open mode, which closes when the job succeeds. */
export const submit = (board: Board, job: Job, doing: string): Step =>
  begin({ ...board, submitted: true }, job, doing);
