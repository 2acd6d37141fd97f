import type { Bus } from '@muster/bus/client';
import type { Output, Request } from '@muster/protocol/catalog';
import { terminalSize } from './launch-session.ts';

export type Resumed = Output<'sessions.resume'>;

/** A worktree may have to be checked out again first. */
const RESUME_TIMEOUT_MS = 120_000;

/** Resumes a session on behalf of this process: with its environment and its terminal's size. */
export function resumeSession(bus: Bus, request: Request<'sessions.resume'>): Promise<Resumed> {
  const own = { env: process.env as Record<string, string>, size: terminalSize() };
  return bus.call('sessions.resume', { ...own, ...request }, { timeoutMs: RESUME_TIMEOUT_MS });
}

export function describeResumed({ name, kind, resumed, note: why }: Resumed): string {
  if (resumed === 'already') return `${name} is already running.`;
  if (resumed === 'picker') return `${name} shows its list of conversations, since ${why}. Choose one there.`;
  if (resumed === 'exact') return `${name} is back in its conversation.`;
  return kind === 'agent' ? `${name} has started with a new conversation.` : `${name} has started again.`;
}
