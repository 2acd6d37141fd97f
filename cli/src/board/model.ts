/** All that the board knows. It changes only in `update`, and the screen is a function of it. */
import type { Item, Roster, Section } from '@muster/face/sections';
import type { Agent } from '@muster/protocol/agents';
import type { Prompt } from '@muster/protocol/driving';
import type { Alert } from '@muster/protocol/notify';
import type { Task } from '@muster/protocol/tasks';
import type { Size } from '@muster/protocol/terminal';
import { type Field, newField } from './field.ts';
import type { Job } from './jobs/jobs.ts';
import type { Mode } from './modes/modes.ts';
import type { Palette } from './palette.ts';

export interface Notice {
  kind: 'busy' | 'done' | 'error';
  text: string;
}

/** What the services publish. */
export interface Records extends Roster {
  /** Newest first. */
  alerts: readonly Alert[];
  prompts: readonly Prompt[];
  /** Those that need attention first. */
  tasks: readonly Task[];
}

export interface Board extends Records {
  size: Size;
  palette: Palette;
  now: number;
  /** Where the board was opened: its folder, two of the settings, and the session that it runs in, if any. */
  place: { cwd: string; prefix: string; workspaceAgent?: string; ownSession?: string; banner?: string };
  connected: boolean;
  agents?: readonly Agent[];
  filter: Field;
  grouping: 'project' | 'state';
  /** What passes the filter, and the same as one list. */
  sections: readonly Section[];
  listed: readonly Item[];
  /** By id, so that it stays on its item when the order changes. */
  selected?: string;
  /** An item to select as soon as it is known. */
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
  const records = { workspaces: [], pulls: new Map(), alerts: [], prompts: [], tasks: [] };
  const rest = { connected: true, sections: [], listed: [], top: 0, zoomed: false, submitted: false };
  return { ...start, ...records, ...rest, grouping: 'project', filter: newField(), mode: BROWSE };
}

export const selectedOf = ({ listed, selected }: Board): Item | undefined =>
  listed.find(({ id }) => id === selected);

export const unreadOf = ({ alerts }: Board): number => alerts.filter(({ read }) => !read).length;

export const enter = (board: Board, mode: Mode): Step => ({ board: { ...board, mode, submitted: false } });

export const say = (board: Board, kind: Notice['kind'], text: string): Step => ({
  board: { ...board, notice: { kind, text } },
});

/** Starts a job, and says so until it ends. */
export const begin = (board: Board, job: Job, doing: string): Step => ({ ...say(board, 'busy', doing), job });

/** Starts the job of the open mode, which closes when the job succeeds. */
export const submit = (board: Board, job: Job, doing: string): Step =>
  begin({ ...board, submitted: true }, job, doing);
