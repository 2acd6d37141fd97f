import fc from 'fast-check';
import { expect, test } from 'vitest';
import { affordableAt, HOUR, intervalOf, spend } from './pace.ts';

test('polling is quick after a push, slow when nothing moves, and slower with no pull request', () => {
  const open = { state: 'open', checks: [] };
  const running = { state: 'open', checks: [{ state: 'pending' }] };
  const after = (minutes, pull, pushed = true) =>
    intervalOf({ pull, pushed, movedAt: 0, polledAt: minutes * 60_000 }) / 1000;
  expect([after(0, null), after(5, running), after(5, open), after(90, open)]).toEqual([10, 30, 60, 300]);
  expect([after(5, null), after(5, null, false), after(0, { state: 'merged' })]).toEqual([300, 900, 1800]);
});

test('however often rounds are due, no hour uses a tenth of the 5,000 points', () => {
  // A round of 60 branches that have all changed costs 6 points, and forks and long lists add some.
  const rounds = fc.array(fc.record({ wait: fc.nat(20_000), cost: fc.integer({ min: 1, max: 25 }) }), {
    minLength: 400,
    maxLength: 600,
  });
  const thrifty = fc.property(rounds, (wanted) => {
    let [now, budget] = [HOUR, 0];
    const spent = wanted.map(({ wait, cost }) => {
      now = Math.max(now + wait, affordableAt(budget));
      budget = spend(budget, cost, now);
      return { time: now, cost };
    });
    const inHourFrom = ({ time: start }) =>
      spent.reduce((sum, { time, cost }) => sum + (time >= start && time < start + HOUR ? cost : 0), 0);
    expect(Math.max(...spent.map(inHourFrom))).toBeLessThan(500);
  });
  fc.assert(thrifty, { seed: 1, numRuns: 20 });
});
