import { messageOf } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import type { Board, Notice } from '../model.ts';
import type { ReadingMode } from '../modes/reading.ts';

/** What came of a job. */
export interface Outcome {
  notice?: Notice;
  /** An item to go to. */
  select?: string;
  /** A session as the job left it, which the roster may not show yet. */
  changed?: Session;
  /** What the job has fetched for the user to read. */
  open?: ReadingMode;
  /** From a job that the user did not ask for, so it leaves their notice alone. */
  learned?: Pick<Board, 'agents'>;
}

export const done = (text: string, select?: string): Outcome => ({ notice: { kind: 'done', text }, select });

export const failure = (error: unknown): Outcome => ({ notice: { kind: 'error', text: messageOf(error) } });
