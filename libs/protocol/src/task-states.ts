import type { Task } from './tasks.ts';
import type { Tokens } from './usage.ts';

export const isActive = ({ state }: Pick<Task, 'state'>): boolean =>
  state === 'queued' || state === 'running';

/** What budgets count. Reads from the cache are left out, since each request makes them again. */
export const countedTokens = ({ input, output }: Tokens): number => input + output;
