import { SETTINGS } from '@muster/config/setting-table';
import { afterEach, expect, test, vi } from 'vitest';
import { quietUntil } from './quiet-hours.ts';

afterEach(() => void vi.unstubAllEnvs());

test.each([
  ['22:00-8:00', '2027-01-04T21:59', undefined],
  ['22:00-8:00', '2027-01-04T22:00', '2027-01-05T08:00'],
  ['22:00 - 08:00', '2027-01-05T07:59', '2027-01-05T08:00'],
  ['22:00-08:00', '2027-01-05T08:00', undefined],
  ['12:00-13:30', '2027-01-05T12:10', '2027-01-05T13:30'],
  // The clocks go forward in this night.
  ['22:00-08:00', '2027-03-27T23:00', '2027-03-28T08:00'],
  ['', '2027-01-05T03:00', undefined],
])('with "%s", at %s it is quiet until %s', (hours, now, until) => {
  vi.stubEnv('TZ', 'Europe/Berlin');
  expect(quietUntil(SETTINGS['notify.quiet-hours'].read(hours), Date.parse(now))).toBe(
    until ? Date.parse(until) : 0,
  );
});

test.each(['22', '22:00', '25:00-08:00', '08:00-8:00', '1:00-2:00-3:00'])('"%s" is refused', (hours) =>
  expect(SETTINGS['notify.quiet-hours'].read(hours)).toBeUndefined(),
);
