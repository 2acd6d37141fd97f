import { expect, test } from 'vitest';
import { encodeKey, keyNamed } from './keys.ts';

const PLAIN = { applicationCursor: false, bracketedPaste: false, kittyFlags: 0, modifyOtherKeys: 0 };

test.for([
  ['Enter', {}, '\r'],
  ['Y', {}, 'Y'],
  ['Ctrl+C', {}, '\x03'],
  ['alt-b', {}, '\x1bb'],
  ['shift-tab', {}, '\x1b[Z'],
  ['f5', {}, '\x1b[15~'],
  ['up', {}, '\x1b[A'],
  ['up', { applicationCursor: true }, '\x1bOA'],
  ['ctrl-up', { applicationCursor: true }, '\x1b[1;5A'],
  ['shift-enter', { modifyOtherKeys: 1 }, '\x1b[27;2;13~'],
  ['ctrl-c', { modifyOtherKeys: 1 }, '\x03'],
  ['ctrl-c', { modifyOtherKeys: 2 }, '\x1b[27;5;99~'],
  ['esc', { kittyFlags: 1 }, '\x1b[27u'],
  ['enter', { kittyFlags: 1 }, '\r'],
  ['shift-tab', { kittyFlags: 1 }, '\x1b[9;2u'],
])('%s in the mode %j is %j', ([name, mode, bytes]) => {
  expect(encodeKey(keyNamed(name), { ...PLAIN, ...mode })).toBe(bytes);
});

test.for(['', 'hello', 'ctrl-', 'super-a', 'f13', '\x1b', 'constructor'])('%j is no key', (name) => {
  expect(() => keyNamed(name)).toThrow('There is no key');
});
