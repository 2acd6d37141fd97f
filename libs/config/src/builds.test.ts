import { expect, test } from 'vitest';
import { isNewer } from './builds.ts';

const build = (id, version, day) => ({ id, version, time: `2027-01-0${day}T00:00:00.000Z`, folder: '' });

test('builds are ordered by version, then by time, and the same content is never an upgrade', () => {
  expect(isNewer(build('a', '0.10.0', 1), build('b', '0.9.9', 2))).toBe(true);
  expect(isNewer(build('a', '0.9.9', 2), build('b', '0.10.0', 1))).toBe(false);
  expect(isNewer(build('a', '1.0.0', 2), build('b', '1.0.0', 1))).toBe(true);
  expect(isNewer(build('a', '1.0.0', 1), build('b', '1.0.0', 2))).toBe(false);
  expect(isNewer(build('a', '1.0.0', 2), build('a', '1.0.0', 1))).toBe(false);
});
