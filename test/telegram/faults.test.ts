import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect } from 'vitest';
import { installScribe, Scribe } from '../rig/scribe.ts';
import { pidsOf } from '../rig/services.ts';
import { CONFLICT, TOKEN } from '../rig/telegram/server.ts';
import { test } from '../rig/telegram/test.ts';

/** The long form: `TELEGRAM_KILLS=40 npm test -- test/telegram/faults`. */
const ROUNDS = Number(process.env.TELEGRAM_KILLS ?? 4);
const PATIENTLY = { timeout: 40_000 };

test('a conflict, an outage and a limit show as ill health, and lose or repeat nothing', async ({
  rig,
  phone,
}) => {
  const problem = async () => JSON.parse((await rig.muster('telegram', 'status', '--json')).stdout).problem;
  await phone.until(() => phone.waiting);
  phone.trouble = (method) => (method === 'getUpdates' ? CONFLICT : undefined);
  phone.endPoll(CONFLICT);
  phone.write('/sessions');
  await rig.ok('notify', 'Sent during the conflict');
  await phone.message(/during the conflict/);
  expect((await rig.muster('doctor')).stdout).toMatch(/Another program is reading/);

  const limit = { error_code: 429, description: 'Too Many Requests', parameters: { retry_after: 1 } };
  const troubles = ['drop', { error_code: 502, description: 'Bad Gateway' }, limit];
  phone.trouble = (method) => (method === 'sendMessage' ? troubles.shift() : undefined);
  await phone.message(/No sessions/);
  await expect.poll(problem, PATIENTLY).toBeNull();

  // After a quiet week, the next id can be any.
  await phone.drained();
  phone.endPoll('drop');
  await phone.until(() => phone.waiting);
  phone.nextUpdate = 7;
  await phone.ask('/help');
  expect(phone.sent).toHaveLength(4);
  expect(phone.overlaps).toBe(0);
  const leaks = await rig.run(['grep', '-rlaF', TOKEN, rig.home.root]);
  expect(leaks.stdout).toBe(rig.home.data('telegram', 'token'));
});

test(
  'killing the bot or notify at random moments loses no wait and types no prompt twice',
  { timeout: ROUNDS * 40_000 },
  async ({ rig, phone }) => {
    installScribe(rig);
    const scribe = await new Scribe(rig, 'one').launch();
    await rig.waitForState('one', 'idle');
    const delays = fc.sample(fc.tuple(fc.nat(150), fc.nat(1500)), { seed: 7, numRuns: ROUNDS });

    const during = async (action, victim, delay) => {
      await expect.poll(async () => (await pidsOf(rig))[victim], PATIENTLY).toBeTruthy();
      const { [victim]: pid } = await pidsOf(rig);
      action();
      await sleep(delay);
      process.kill(pid, 'SIGKILL');
    };
    for (const [round, [early, late]] of delays.entries()) {
      await during(() => phone.write(`Prompt ${round}`), 'telegram', early);
      await scribe.until(() => scribe.prompts.length > round);
      await rig.waitForState('one', 'working');
      await during(
        () => scribe.open('permission', `step ${round}.`),
        round % 2 ? 'telegram' : 'notify',
        late,
      );
      await phone.message(new RegExp(`step ${round}\\.`));
      await rig.ok('answer', 'one', 'deny');
      scribe.end();
    }
    await phone.drained();
    expect(await rig.json('queue', 'list')).toEqual([]);
    expect(scribe.prompts).toEqual(delays.map((_, round) => `Prompt ${round}`));
  },
);

test("fifty agents that finish at once stay within Telegram's pace", async ({ rig, phone }) => {
  const bus = await rig.bus();
  const request = { program: { kind: 'command', command: ['cat'] }, caller: { cwd: rig.cwd, env: rig.env } };
  const sessions = [];
  while (sessions.length < 50) sessions.push(await bus.call('sessions.launch', request));
  for (const state of ['working', 'done'])
    await Promise.all(
      sessions.map(({ id }) => bus.call('status.report', { id, state }, { timeoutMs: 60_000 })),
    );

  const told = () =>
    phone.sent.slice(1).reduce((sum, { text }) => sum + Number(/^(\d+) done/.exec(text)?.[1] ?? 1), 0);
  await phone.until(() => told() === 50);
  expect(phone.sent.length).toBeLessThan(10);
  expect(phone.throttled).toBe(0);
});
