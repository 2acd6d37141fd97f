import { mkdtempSync, rmSync } from 'node:fs';
import { Home } from '@muster/config/home';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inhibitSleep } from './inhibitor.ts';
import { AwakeKeeper } from './keeper.ts';

vi.mock('./inhibitor.ts');

/** `held` follows the holds themselves, so it shows what the keeper does with nobody asking. */
function setUp() {
  const system = { held: 0 };
  const settings = { 'awake.agents': true };
  const home = new Home(mkdtempSync('/tmp/awake-'));
  vi.useFakeTimers();
  onTestFinished(() => {
    vi.useRealTimers();
    rmSync(home.root, { recursive: true });
  });
  vi.mocked(inhibitSleep).mockImplementation(async () => {
    system.held++;
    return { release: () => system.held--, lost: new Promise(() => {}) };
  });
  const keeper = new AwakeKeeper({ home, settings: () => settings });
  const say = (name, state, rest = {}) =>
    keeper.hear(name, { name, state, agent: 'claude', source: 'hook', ...rest });
  const after = (milliseconds) => vi.advanceTimersByTimeAsync(milliseconds).then(() => system.held);
  return { keeper, settings, say, after };
}

test('it holds while any agent works, and lets go a minute after the last', async () => {
  const { say, after } = setUp();
  say('server', 'working', { agent: null, source: 'output' });
  expect(await after(0)).toBe(0);
  for (const name of ['a', 'b']) say(name, 'working');
  say('a', 'done');
  expect(await after(3_600_000)).toBe(1);
  say('b', 'permission');
  expect([await after(59_999), await after(1)]).toEqual([1, 0]);
  expect(vi.getTimerCount()).toBe(0);
});

test("the user's hold ends on time, and `off` leaves the agents' hold", async () => {
  const { keeper, settings, say, after } = setUp();
  await keeper.handle({ hold: true, forMs: 7_200_000 });
  expect([await after(7_199_999), await after(1)]).toEqual([1, 0]);
  await keeper.handle({ hold: true });
  say('a', 'working');
  expect(await keeper.handle({ hold: false })).toMatchObject({
    active: true,
    source: 'automatic',
    working: ['a'],
  });
  settings['awake.agents'] = false;
  expect(await keeper.handle({})).toMatchObject({ active: false, source: null });
});
