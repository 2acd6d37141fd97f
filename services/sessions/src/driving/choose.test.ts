import { DrivingRules } from '@muster/agents/driving-rules';
import { readChoice } from '@muster/protocol/prompts';
import { expect, test } from 'vitest';
import { pick } from './choose.ts';

const RULES = DrivingRules.parse({ other: ['^Type something'] });
const choose = (words, options, state = 'permission', rules = RULES) =>
  pick(readChoice(words), { name: 'api', state, options }, rules);

test('"allow" is this once, wherever that option stands, and never "always"', () => {
  expect(choose(' Allow ', ["Yes, and don't ask again", 'Yes', 'No'])).toEqual({ index: 1, answer: 'Yes' });
  expect(() => choose('allow', ["Yes, and don't ask again", 'No'])).toThrow('no plain "allow"');
});

test("a dialog with no options takes the manifest's keys, but a question cannot be allowed", () => {
  const rules = DrivingRules.parse({ allowKeys: ['y', 'enter'] });
  expect(choose('allow', [], 'permission', rules).keys).toEqual(['y', 'enter']);
  expect(choose('deny', [], 'permission', rules).keys).toEqual(['escape']);
  expect(() => choose('allow', [], 'question', rules)).toThrow('Attach');
});

test('text is a label or an answer of your own, and only where the dialog takes one', () => {
  const options = ['Postgres', 'SQLite', 'Type something.'];
  expect(choose('sqlite', options)).toEqual({ index: 1, answer: 'SQLite' });
  expect(choose('8080', options)).toEqual({ index: 2, text: '8080', answer: '8080' });
  expect(() => choose('3', options)).toThrow('Give that as text');
  expect(() => choose('9', options)).toThrow('no option 9');
  expect(() => choose('sure', ['Yes', 'No'])).toThrow('takes no free text');
});
