import type { Bus } from '@muster/bus/client';
import type { Output, Request } from '@muster/protocol/catalog';
import { terminalSize } from './launch-session.ts';

/** A worktree may have to be checked out again first. */
const RESUME_TIMEOUT_MS = 120_000;

/** Resumes a session on behalf of this process: with its environment and its terminal's size. */
export function resumeSession(
  bus: Bus,
  request: Request<'sessions.resume'>,
): Promise<Output<'sessions.resume'>> {
  const own = { env: process.env as Record<string, string>, size: terminalSize() };
  return bus.call('sessions.resume', { ...own, ...request }, { timeoutMs: RESUME_TIMEOUT_MS });
}
