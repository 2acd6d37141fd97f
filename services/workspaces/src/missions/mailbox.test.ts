import { expect, test } from 'vitest';
import { openQuestions, questionToAnswer, repeated } from './mailbox.ts';

const ask = (text) => ({ kind: 'ask', text });
const reply = (answers) => ({ kind: 'reply', text: 'Yes', answers });
const box = (drafts, fetched = []) => ({
  messages: drafts.map((draft, at) => ({ number: at + 1, ...draft })),
  fetched,
});

test('the same words are the same question until its reply is had and the talk has moved on', () => {
  const later = [ask('Push?'), reply(1), ask('Tag?')];
  expect(repeated(box([ask('Push?'), ask('Tag?')]), 'Push?').number).toBe(1);
  expect(repeated(box([ask('Push?'), reply(1)], [1]), 'Push?').number).toBe(1);
  expect(repeated(box(later), 'Push?').number).toBe(1);
  expect(repeated(box(later, [1]), 'Push?')).toBeUndefined();
});

test('a reply goes to the one open question, or to the one named, and never by a guess', () => {
  const two = box([ask('A'), ask('B'), ask('C'), reply(1)]);
  expect(() => questionToAnswer(two, undefined)).toThrow('Questions 2, 3 are open');
  expect(() => questionToAnswer(two, 1)).toThrow('Question 1 is not open');
  expect(questionToAnswer(two, 3).text).toBe('C');
  expect(openQuestions(box([ask('A'), { kind: 'complete' }, { kind: 'tell' }]))).toEqual([]);
});
