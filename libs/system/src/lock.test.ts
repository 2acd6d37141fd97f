import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { lockHolder, tryLock, withLock } from './lock.ts';

let folder;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'lock-'))));
afterEach(() => rmSync(folder, { recursive: true }));

test('a lock has one holder until it is released', () => {
  const release = tryLock(folder);
  expect(lockHolder(folder)?.pid).toBe(process.pid);
  expect(tryLock(folder)).toBeUndefined();
  release();
  expect(lockHolder(folder)).toBeUndefined();
  expect(tryLock(folder)).toBeTypeOf('function');
  expect(readdirSync(folder)).toHaveLength(1);
});

test('a holder that is killed leaves the lock free', async () => {
  const child = spawn('cat');
  tryLock(folder, child.pid);
  expect(tryLock(folder)).toBeUndefined();
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(tryLock(folder)).toBeTypeOf('function');
});

test('a process that only took the pid of the holder does not hold the lock', () => {
  symlinkSync(`${process.pid}-anotherstart`, join(folder, '1'));
  expect(lockHolder(folder)).toBeUndefined();
});

test('work under a lock never overlaps, and a lock that stays taken gives the caller its error', async () => {
  const options = { timeoutMs: 30_000, busy: new Error('busy') };
  let count = 0;
  const add = async () => {
    const before = count;
    await new Promise(setImmediate);
    count = before + 1;
  };
  await Promise.all(Array.from({ length: 20 }, () => withLock(folder, options, add)));
  expect(count).toBe(20);

  tryLock(folder);
  await expect(withLock(folder, { ...options, timeoutMs: 0 }, add)).rejects.toThrow('busy');
});
