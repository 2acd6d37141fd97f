import type { Cli } from '../command.ts';

export interface Outcome {
  result: 'ok' | 'warning' | 'failed';
  /** What was found, and unless all is well, the next step. */
  text: string;
}

/** A check that throws has failed. One with nothing to say gives no outcome. */
export type Check = (cli: Cli) => Outcome[] | Promise<Outcome[]>;

export const ok = (text: string): Outcome => ({ result: 'ok', text });
export const warning = (text: string): Outcome => ({ result: 'warning', text });
export const failed = (text: string): Outcome => ({ result: 'failed', text });
