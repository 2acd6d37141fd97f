import { expect, test } from 'vitest';
import { TRAIL_MS } from './follower.ts';
import { judge } from './reply.ts';

const at = (ms) => new Date(ms).toISOString();
const REPLIED = { begun: true, ending: { kind: 'reply', text: 'Yes', time: at(2000) } };

/** The prompt was entered at 1000. */
const judged = (state, since, exchange, { now = 3000, prompted = true, report = undefined } = {}) =>
  judge({ name: 'a', state, since: at(since), report }, exchange, { since: at(1000), prompted }, now)?.text;

test('a reply counts once its turn is over, whichever of the two is told first', () => {
  expect(judged('working', 1500, REPLIED)).toBeUndefined();
  expect(judged('done', 500, REPLIED)).toBeUndefined();
  expect(judged('done', 2500, { begun: true })).toBeUndefined();
  expect(judged('done', 2500, REPLIED)).toBe('Yes');
  expect(judged('exited', 2500, REPLIED)).toBe('Yes');
  expect(judged('working', 2500, { ...REPLIED, settled: true })).toBe('Yes');
});

test('a prompt that gets no reply is an error, while a wait for any reply goes on', () => {
  const late = { now: 2500 + TRAIL_MS };
  expect(() => judged('interrupted', 2500, { begun: true })).toThrow('was interrupted');
  expect(() => judged('done', 2500, { begun: true }, late)).toThrow('shows no reply');
  expect(judged('interrupted', 2500, { begun: true }, { ...late, prompted: false })).toBeUndefined();
  expect(() => judged('paused', 2500, { begun: true }, { prompted: false })).toThrow('was paused');
});

test('a report is the reply only when it is new, and there is no transcript to read', () => {
  const report = (time) => ({ report: { message: 'Done', time: at(time) } });
  expect(judged('done', 2500, undefined, report(2500))).toBe('Done');
  expect(judged('done', 500, undefined, report(500))).toBeUndefined();
  expect(judged('done', 2500, REPLIED, report(2500))).toBe('Yes');
});
