import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Foreground } from './foreground.ts';

const system = vi.hoisted(() => ({ group: 0, looks: 0 }));
vi.mock('./processes.ts', () => ({
  foregroundGroup: async () => (system.looks++, system.group),
  commandLine: async () => ['claude'],
}));

const SHELL = 2;
const AGENT = 3;
let found;
let foreground;

beforeEach(() => {
  vi.useFakeTimers();
  Object.assign(system, { group: SHELL, looks: 0 });
  foreground = new Foreground({ pid: SHELL, wrapper: 1 }, (command) => (found = command));
  foreground.lookSoon();
});
afterEach(() => void vi.useRealTimers());

async function print(milliseconds) {
  for (let passed = 0; passed < milliseconds; passed += 20) {
    foreground.stir();
    await vi.advanceTimersByTimeAsync(20);
  }
}

test('a quiet terminal has no timer', async () => {
  await print(1000);
  await vi.advanceTimersByTimeAsync(5000);
  expect(vi.getTimerCount()).toBe(0);
});

test('a program that keeps printing is rarely looked at', async () => {
  await print(60_000);
  expect(system.looks).toBeLessThan(40);
});

test.each([0, 100, 300, 600, 1000, 5000])(
  'the prompt after an agent that was quiet for %i ms is noticed soon',
  async (quiet) => {
    system.group = AGENT;
    await print(1000);
    await vi.advanceTimersByTimeAsync(quiet);
    expect(found).toEqual(['claude']);
    system.group = SHELL;
    foreground.stir();
    await vi.advanceTimersByTimeAsync(250);
    expect(found).toBeNull();
  },
);

test('a command that starts late and in silence is still found', async () => {
  await vi.advanceTimersByTimeAsync(1000);
  system.group = AGENT;
  await vi.advanceTimersByTimeAsync(1000);
  expect(found).toEqual(['claude']);
});
