/**
 * A lock between processes that a crash cannot leave held. Node has no `flock`, and deleting a stale lock
 * file races with whoever takes it next. So a lock is a folder of numbered links, each naming a process:
 * the highest one holds the lock while it lives, and taking over means being first to create the next.
 */
import { mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isErrno } from '@muster/protocol/errors';
import { ifPresent, namesIn } from './files.ts';
import { fromTag, isAlive, type ProcessId, tagOf } from './process.ts';
import { until } from './until.ts';

export type Release = () => void;

const FREE = 'free';

const turnsIn = (folder: string): number[] => namesIn(folder).map(Number).filter(Number.isInteger);
const lastTurn = (folder: string): number => Math.max(0, ...turnsIn(folder));

function holderOf(folder: string, turn: number): ProcessId | undefined {
  const tag = ifPresent(() => readlinkSync(join(folder, String(turn)))) ?? FREE;
  return tag !== FREE && isAlive(fromTag(tag)) ? fromTag(tag) : undefined;
}

function claim(folder: string, turn: number, tag: string): boolean {
  try {
    symlinkSync(tag, join(folder, String(turn)));
    return true;
  } catch (error) {
    if (isErrno(error, 'EEXIST')) return false;
    throw error;
  }
}

export function lockHolder(folder: string): ProcessId | undefined {
  return holderOf(folder, lastTurn(folder));
}

/** Takes the lock for a process, unless a live one has it. */
export function tryLock(folder: string, pid = process.pid): Release | undefined {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const last = lastTurn(folder);
  if (holderOf(folder, last)) return undefined;
  const turn = last + 1;
  // A slow contender can claim a number that was already used and cleared away, so it looks again.
  if (!claim(folder, turn, tagOf(pid)) || lastTurn(folder) !== turn) return undefined;
  for (const old of turnsIn(folder)) if (old < turn) rmSync(join(folder, String(old)), { force: true });
  return () => void ifPresent(() => claim(folder, turn + 1, FREE));
}

/** Runs `work` under the lock, or gives up with `busy` if another process keeps it past `timeoutMs`. */
export async function withLock<T>(
  folder: string,
  { timeoutMs, busy }: { timeoutMs: number; busy: Error },
  work: () => Promise<T>,
): Promise<T> {
  const release = await until(() => tryLock(folder), timeoutMs);
  if (!release) throw busy;
  try {
    return await work();
  } finally {
    release();
  }
}
