import { expect, test } from 'vitest';
import { BUILT_IN } from './built-in.ts';
import { Manifest } from './manifest.ts';
import { modeInEffect, modeUnder } from './modes.ts';

const manifest = (id) => Manifest.parse(BUILT_IN.find((each) => each.id === id));
const child = (id) => ({ ...manifest(id), modes: Object.keys(manifest(id).modes) });

test.each([
  ['claude', 'edit', 'codex', 'edit'],
  ['claude', 'auto', 'gemini', 'edit'],
  ['claude', undefined, 'opencode', 'ask'],
  ['gemini', 'sandbox', 'gemini', 'sandbox'],
  ['gemini', 'sandbox', 'claude', 'ask'],
])('under %s in %s, %s gets %s', (agent, mode, id, expected) => {
  expect(modeUnder({ agent, mode }, child(id), undefined)).toBe(expected);
});

test('a looser mode, one that cannot be compared, and an agent with none are refused', () => {
  expect(() => modeUnder({ mode: 'edit' }, child('claude'), 'auto')).toThrow('Choose plan or ask or edit.');
  expect(() => modeUnder({ mode: 'edit' }, child('gemini'), 'sandbox')).toThrow('looser');
  expect(() => modeUnder({ mode: 'plan' }, child('codex'), undefined)).toThrow('Codex has no such mode');
  expect(() => modeUnder({}, child('aider'), undefined)).toThrow('choose another agent');
});

test("a mode in the user's own arguments counts", () => {
  expect(modeInEffect(manifest('claude'), { mode: 'yolo', args: ['--permission-mode=plan'] })).toBe('plan');
  expect(modeInEffect(manifest('claude'), { mode: 'Edit', args: ['--model', 'plan'] })).toBe('edit');
});
