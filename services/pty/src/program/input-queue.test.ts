import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { INPUT_LIMIT, InputQueue } from './input-queue.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('input reaches a slow reader whole and in order, and leaves no timer', () => {
  let taken = '';
  let offers = 0;
  const queue = new InputQueue((bytes) => {
    const part = bytes.subarray(0, offers++ % 4);
    taken += Buffer.from(part).toString();
    return part.length;
  });
  for (const text of ['the first paste, ', '', 'then ', 'keys']) queue.push(Buffer.from(text));
  vi.runAllTimers();
  expect([taken, queue.size]).toEqual(['the first paste, then keys', 0]);
});

test('a program that does not read is asked only a few times a second', () => {
  const offer = vi.fn(() => 0);
  new InputQueue(offer).push(Buffer.from('x'));
  vi.advanceTimersByTime(60_000);
  expect(offer.mock.calls.length).toBeLessThan(300);
});

test('input past the limit is refused whole', () => {
  const queue = new InputQueue(() => 0);
  expect(queue.push(Buffer.alloc(INPUT_LIMIT - 1))).toBe(true);
  expect(queue.push(Buffer.alloc(2))).toBe(false);
  expect(queue.size).toBe(INPUT_LIMIT - 1);
});
