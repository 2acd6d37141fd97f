import { expect, test } from 'vitest';
import { byDay, byProject, roundUp } from './totals.ts';

const row = (day: string, agent: string, project: string, input: number) =>
  ({
    day,
    agent,
    project,
    source: 'task',
    runs: 1,
    failed: 0,
    minutes: 1,
    tokens: { input, cached: 999, output: 1 },
  }) as const;
const ROWS = [
  row('2026-02-28', 'a', 'small', 9),
  row('2026-03-02', 'a', 'large', 19),
  row('2026-03-02', 'b', 'large', 4),
];

test('every day has a bar, and reads from the cache do not count', () => {
  expect(byDay(ROWS, ['a', 'b'], '2026-03-02', 3)).toEqual([
    { label: '2026-02-28', parts: [10, 0], total: 10 },
    { label: '2026-03-01', parts: [0, 0], total: 0 },
    { label: '2026-03-02', parts: [20, 5], total: 25 },
  ]);
});

test('projects go by size, and an axis ends at a round number', () => {
  expect(byProject(ROWS, ['a', 'b']).map(({ label }) => label)).toEqual(['large', 'small']);
  expect([0, 25, 1000, 81_000].map(roundUp)).toEqual([10, 30, 1000, 100_000]);
});
