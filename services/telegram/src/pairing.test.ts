import { expect, test } from 'vitest';
import { CODE_LIFE_MS, judge, TRIES } from './pairing.ts';

const made = 1_800_000_000_000;
const pairing = { code: 'bcdfg23456', made, tries: 0 };
const message = (text, more = {}) => ({
  text,
  date: made / 1000,
  chat: { type: 'private' },
  from: { id: 1 },
  ...more,
});

test.each(['/start bcdfg23456', '/pair@my_bot bcdfg23456', ' BCDFG 23456\n'])('%j pairs', (text) => {
  expect(judge(pairing, message(text), made)).toBe('right');
});

test('the code does nothing in a group, after ten minutes, or after too many tries', () => {
  const code = message(pairing.code);
  expect(judge(pairing, { ...code, chat: { type: 'group' } }, made)).toBeNull();
  expect(judge(pairing, code, made + CODE_LIFE_MS)).toBeNull();
  expect(judge({ ...pairing, tries: TRIES }, code, made)).toBeNull();
});

test('a wrong code uses a try, but opening the chat and older messages do not', () => {
  expect(judge(pairing, message('bcdfg23457'), made)).toBe('wrong');
  expect(judge(pairing, message('/start'), made)).toBeNull();
  expect(judge(pairing, message('hello', { date: made / 1000 - 5 }), made)).toBeNull();
});
