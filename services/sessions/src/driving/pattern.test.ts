import { expect, test } from 'vitest';
import { withPattern } from './pattern.ts';

test('a pattern that would run for ever is stopped and named, and the next one works', () => {
  const fits = (pattern: string) => withPattern(pattern, (regex) => regex.test('a'.repeat(60)));
  expect(() => fits('^(a+)+b')).toThrow('The pattern ^(a+)+b is too slow');
  expect(fits('^a+$')).toBe(true);
});
