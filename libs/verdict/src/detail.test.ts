import fc from 'fast-check';
import { expect, test } from 'vitest';
import { errorDetail } from './detail.ts';

const NOW = Date.parse('2027-01-02T16:00:00Z');

test.each([
  [{ errorCode: 'server_error', message: 'API Error: Repeated 529 Overloaded errors' }, 'transient'],
  [{ errorCode: 'rate_limit', message: 'API Error: 429' }, 'transient'],
  [{ message: 'API Error: Rate limit reached' }, 'transient'],
  [{ errorCode: 'authentication_failed', message: 'Invalid API key' }, 'auth'],
  [{ errorCode: '401' }, 'auth'],
  [{ errorCode: 'rate_limit', message: "You've hit your weekly limit" }, 'usage-limit'],
  [{ errorCode: 'billing_error', message: 'Credit balance too low' }, 'usage-limit'],
  [{ errorCode: 'unknown', message: 'API Error: 400 messages.0: invalid content' }, 'other'],
])('the error %j is of the kind %s', (facts, kind) => {
  expect(errorDetail(facts, NOW).errorKind).toBe(kind);
});

test.each([
  ['resets 6pm (UTC)', '2027-01-02T18:00:00.000Z'],
  ['resets 3:30am (Europe/Paris)', '2027-01-03T02:30:00.000Z'],
  ['resets 12pm (America/New_York)', '2027-01-02T17:00:00.000Z'],
  ['resets Jul 5 at 9am (Europe/Paris)', '2027-07-05T07:00:00.000Z'],
  ['Try again in 2 hours 5 minutes.', '2027-01-02T18:05:00.000Z'],
  ['try again at Jan 9th, 2027 3:45 PM.', new Date(2027, 0, 9, 15, 45).toISOString()],
  ['Try again later.', undefined],
])('a usage limit that says "%s" gives its reset time', (words, time) => {
  expect(errorDetail({ message: `Usage limit reached · ${words}` }, NOW).resetsAt).toBe(time);
});

test("an API's JSON answer is shown as its message", () => {
  expect(errorDetail({ message: '{"error":{"message":"Too long","code":null}}' }, NOW).text).toBe('Too long');
});

test('no wording of a reset time throws, or gives a time long past', () => {
  const word = fc.constantFrom(
    'in',
    'at',
    'Jan',
    'Foo',
    '99',
    '3',
    '0:61',
    'pm',
    'h',
    'days',
    '(No/Where)',
    '(UTC)',
  );
  const property = fc.property(fc.array(word), (words) => {
    const { resetsAt } = errorDetail({ message: `quota resets ${words.join(' ')}` }, NOW);
    expect(resetsAt === undefined || Date.parse(resetsAt) > NOW - 86_400_000).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
