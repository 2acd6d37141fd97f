import { DrivingRules } from '@muster/agents/driving-rules';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanText, compareDraft, keystrokes, needsPaste } from './text.ts';

const PLAIN = DrivingRules.parse({});
const IN_PIECES = DrivingRules.parse({ pasteLimit: { lines: 2, characters: 10 } });
const [START, END] = ['\x1b[200~', '\x1b[201~'];
const hostile = fc
  .array(
    fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom(END, START, '\r', '\n', '\x03', '\x9b', '😀')),
  )
  .map((parts) => parts.join(''));

test('any text becomes pastes that hold all of it and no key', () => {
  const property = fc.property(hostile, fc.constantFrom(PLAIN, IN_PIECES), (raw, rules) => {
    const text = cleanText(raw);
    const pastes = keystrokes(text, true, rules).split(END);
    expect(pastes.pop()).toBe('');
    expect(pastes.every((paste) => paste.startsWith(START))).toBe(true);
    const pasted = pastes.map((paste) => paste.slice(START.length));
    expect(pasted.join('').trimEnd()).toBe(text);
    expect(pasted.filter((piece) => /[^\P{Cc}\n\t]|\p{Surrogate}/u.test(piece))).toEqual([]);
  });
  fc.assert(property, { seed: 5 });
});

test('an ending at which Enter would complete a word or add a line is closed with a space', () => {
  for (const text of ['look at @src', '/clear', 'C:\\'])
    expect(keystrokes(text, true, PLAIN)).toBe(`${START}${text} ${END}`);
  expect(keystrokes('mail a@b.c', true, PLAIN)).toBe(`${START}mail a@b.c${END}`);
});

test('a program that takes no pastes gets nothing that it would split or cut', () => {
  expect(needsPaste('one\ntwo', true)).toContain('each line');
  expect(needsPaste('one\ntwo', false)).toBeUndefined();
  expect(needsPaste('x'.repeat(5000), false)).toContain('would lose');
});

test.for([
  ['Fix the\n  login test', 'same'],
  ['login test', 'same'],
  ['[Pasted text #1 +40 lines]', 'same'],
  ['Fix the', 'part'],
  ['Fix a test', 'other'],
  ['Fix the login test, and mine', 'longer'],
])('the draft %j is %s', ([draft, expected]) => {
  expect(compareDraft(draft, 'Fix the login test', PLAIN)).toBe(expected);
});

test('a slash command is still recognised with the hint that follows it', () => {
  expect(compareDraft('/clear  [name]', '/clear', PLAIN)).toBe('part');
});
