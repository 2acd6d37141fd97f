import { expect, test } from 'vitest';
import { silenceAfter } from './limits.ts';

const exhausted = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '600' };
const secondary = [{ message: 'You have exceeded a secondary rate limit.' }];

test.each([
  ['a spent GraphQL budget', 200, exhausted, [{ type: 'RATE_LIMITED', message: '' }], 600],
  ['a spent REST budget', 403, exhausted, [{ message: 'API rate limit exceeded' }], 600],
  ['a secondary limit with a time', 403, { ...exhausted, 'retry-after': '7' }, secondary, 7],
  [
    'a secondary limit sent as 200',
    200,
    { 'x-ratelimit-remaining': '9', 'x-ratelimit-reset': '600' },
    secondary,
    60,
  ],
  ['a bare 429', 429, {}, [], 60],
  ['the last point of the budget, well spent', 200, exhausted, [], NaN],
  ['a plain refusal', 403, {}, [{ message: 'Must have admin rights' }], NaN],
])('%s', (_, status, headers, errors, seconds) => {
  expect(silenceAfter({ status, headers, errors }, 0, 0) / 1000).toBe(seconds);
});

test('a limit that names no time doubles the wait when it comes again', () => {
  const waits = [0, 1, 2, 20].map(
    (strikes) => silenceAfter({ status: 429, headers: {}, errors: [] }, 0, strikes) / 60_000,
  );
  expect(waits).toEqual([1, 2, 4, 60]);
});
