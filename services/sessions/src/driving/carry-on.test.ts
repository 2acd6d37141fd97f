import { EventEmitter } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { continueAfterLimits } from './carry-on.ts';

const HOUR = 3_600_000;

/** A session that has just met a limit, and the prompts that it is sent. */
function limited(settings, detail = {}) {
  vi.useFakeTimers({ now: 10 * HOUR });
  const resetsAt = new Date(13 * HOUR).toISOString();
  const since = new Date().toISOString();
  const session = {
    id: 's1',
    agent: 'claude',
    state: 'error',
    since,
    detail: { errorKind: 'usage-limit', resetsAt, ...detail },
  };
  const roster = Object.assign(new EventEmitter(), { list: () => [session], find: () => session });
  const context = { home: { agents: '/no/such/agents.toml' }, settings: () => settings };
  const sent = [];
  const stop = continueAfterLimits({ context, roster }, { send: async ({ text }) => sent.push(text) });
  onTestFinished(() => {
    stop();
    vi.useRealTimers();
  });
  return { session, roster, sent };
}

const ON = { 'send.continue-after-limit': true };

test('an agent is continued once, just after its limit has reset', async () => {
  const { sent } = limited(ON);
  await vi.advanceTimersByTimeAsync(3 * HOUR);
  expect(sent).toEqual([]);
  await vi.advanceTimersByTimeAsync(HOUR);
  expect(sent).toEqual(['continue']);
  expect(vi.getTimerCount()).toBe(0);
});

test.for([
  ['the setting is off', {}, {}],
  ['the error is of another kind', ON, { errorKind: 'transient' }],
  ['the reset is in the past', ON, { resetsAt: new Date(HOUR).toISOString() }],
])('it is not when %s', async ([, settings, detail]) => {
  const { sent } = limited(settings, detail);
  await vi.advanceTimersByTimeAsync(24 * HOUR);
  expect(sent).toEqual([]);
});

test('it is not when it has gone on meanwhile', async () => {
  const { session, roster, sent } = limited(ON);
  roster.emit('session', Object.assign(session, { state: 'working', detail: null }));
  expect(vi.getTimerCount()).toBe(0);
  await vi.advanceTimersByTimeAsync(24 * HOUR);
  expect(sent).toEqual([]);
});
