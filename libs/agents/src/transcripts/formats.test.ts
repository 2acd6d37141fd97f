/** The ordinary turns of each format are read from the real agents, end to end. These are the odd records. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { follow } from './exchange.ts';
import { FORMATS } from './formats.ts';
import { count } from './tally.ts';
import { turnsOf } from './transcript.ts';

const timestamp = '2027-01-01T00:00:00.000Z';
const user = (content, fields = {}) => ({ type: 'user', timestamp, message: { content }, ...fields });
const assistant = (id, text, stop = 'end_turn', fields = {}) => ({
  type: 'assistant',
  timestamp,
  message: {
    id,
    content: [{ type: 'text', text }],
    stop_reason: stop,
    usage: { input_tokens: 10, output_tokens: 5 },
  },
  ...fields,
});
const claude = (...records) => records.flatMap(FORMATS.claude.read);
const endingOf = (entries) =>
  entries.reduce((so, entry) => follow(so, entry, timestamp), { begun: false }).ending;

test('no record makes a reader throw', () => {
  const type = fc.constantFrom('user', 'assistant', 'gemini', 'event_msg', 'finish', 'tool', 'system');
  const part = fc.oneof(fc.jsonValue(), fc.record({ type, content: fc.jsonValue() }));
  const near = fc.record({
    type,
    timestamp: fc.constant(timestamp),
    message: part,
    payload: part,
    content: part,
  });
  const property = fc.property(fc.oneof(fc.jsonValue(), near), (record) => {
    for (const { read } of Object.values(FORMATS)) expect(read(record)).toBeInstanceOf(Array);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test("what Claude Code writes in the user's name, and a subagent's words, are no turns", () => {
  const entries = claude(
    user('<local-command-stdout>ok</local-command-stdout>'),
    user('A summary', { isCompactSummary: true }),
    user([{ type: 'tool_result', content: 'output' }]),
    assistant('m', 'From a subagent', 'end_turn', { isSidechain: true }),
    user('<command-name>/review</command-name>\n<command-args>12</command-args>'),
  );
  expect(turnsOf(entries).map(({ text }) => text)).toEqual(['/review 12']);
});

test('a message in several lines is one reply, and its tokens count once', () => {
  const entries = claude(
    user('Go'),
    assistant('a', 'First I look', 'tool_use'),
    assistant('b', 'One'),
    assistant('b', 'Two'),
  );
  expect(endingOf(entries)).toMatchObject({ kind: 'reply', text: 'One\n\nTwo' });
  expect(entries.reduce(count, undefined).usage.tokens).toEqual({ input: 20, cached: 0, output: 10 });
});

test('the reply is the last of its own turn: after a blocked stop, before the next prompt, and none after Esc', () => {
  const goesOn = claude(user('Go'), assistant('a', 'Early'), user('Stop hook feedback: more'));
  expect(endingOf(goesOn)).toBeUndefined();
  expect(
    endingOf([...goesOn, ...claude(assistant('b', 'Final'), user('Next'), assistant('c', 'Other'))]).text,
  ).toBe('Final');
  expect(endingOf(claude(assistant('a', 'To an earlier prompt'), user('Go')))).toBeUndefined();
  expect(endingOf(claude(user('Go'), user('[Request interrupted by user]'))).kind).toBe('failure');
});
