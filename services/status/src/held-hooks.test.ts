import { decider } from '@muster/agents/hooks/decisions';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { HeldHooks } from './held-hooks.ts';

const ALLOW = { kind: 'allow' };
const bash = (command) => ({ tool: 'Bash', command });
const dialog = (id, command) => ({ id, openedAt: Date.now(), facts: bash(command) });
const claude = (tool_name, tool_input = {}, more = {}) =>
  decider('claude', { tool_name, tool_input, ...more });
const hold = (hooks, command, signal = new AbortController().signal) =>
  hooks.hold(bash(command), claude('Bash'), signal);

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a hook answers its own dialog and no other, once, however long that stays open', async () => {
  const hooks = new HeldHooks();
  const [other, own] = [hold(hooks, 'rm -r /srv'), hold(hooks, 'make')];
  hooks.follow(dialog('a', 'make'), true);
  vi.advanceTimersByTime(3_600_000);
  expect(hooks.decide('b', ALLOW)).toBeUndefined();
  expect(hooks.decide('a', ALLOW)).toMatchObject({ answer: 'allow' });
  expect(hooks.decide('a', ALLOW)).toBeUndefined();
  expect(JSON.parse(await own).hookSpecificOutput.decision).toEqual({ behavior: 'allow' });
  expect(await other).toBeUndefined();
});

test.for([
  [
    'its dialog is answered at the keyboard',
    (hooks) => hooks.follow({ ...dialog('a', 'make'), answered: true }, true),
  ],
  ['the next dialog asks the same', (hooks) => hooks.follow(dialog('b', 'make'), true)],
  ['a second hook asks the same', (hooks) => hold(hooks, 'make')],
  ['the agent ends it', (_, hangUp) => hangUp.abort()],
])('a hook is let go when %s', async ([, happen]) => {
  const [hooks, hangUp] = [new HeldHooks(), new AbortController()];
  hooks.follow(dialog('a', 'make'), true);
  const held = hold(hooks, 'make', hangUp.signal);
  await happen(hooks, hangUp);
  expect([hooks.decide('a', ALLOW), hooks.decide('b', ALLOW), await held]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test('a hook whose dialog is not drawn, or was drawn long before, holds the agent up only briefly', async () => {
  for (const [drawn, age] of [
    [false, 0],
    [true, 60_000],
  ]) {
    const hooks = new HeldHooks();
    hooks.follow({ ...dialog('a', 'make'), openedAt: Date.now() - age }, drawn);
    const held = hold(hooks, 'make');
    expect(hooks.decide('a', ALLOW)).toBeUndefined();
    vi.advanceTimersByTime(3000);
    expect(await held).toBeUndefined();
  }
});

test("plans, several questions and a subagent's requests are left to the keys", () => {
  const question = { question: 'Which?', options: [{ label: 'This' }] };
  const first = { kind: 'option', number: 1 };
  expect(claude('AskUserQuestion', { questions: [question] })(first).answer).toBe('This');
  expect(claude('AskUserQuestion', { questions: [question] })(ALLOW)).toBeUndefined();
  expect(claude('AskUserQuestion', { questions: [question, question] })(first)).toBeUndefined();
  expect(claude('ExitPlanMode')(ALLOW)).toBeUndefined();
  expect(claude('Bash', {}, { agent_id: 'a1' })).toBeUndefined();
});
