import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Checkout } from '../rig/checkout.ts';
import type { Rig } from '../rig/rig.ts';
import { test } from '../rig/shared.ts';
import { addScriptAgents, configure, processesOf, tasksOf, treeOf } from './support.ts';

/** Uses tokens, does some work, leaves a process in a session of its own, and waits to be let go. */
const BUSY = `trap '' TERM; echo half > work.txt; setsid sleep 600 & spend 700; say busy
until [ -e go ]; do sleep 0.05; done; rm go; spend 500; say more; [ -z "$COUNTED_STAY" ] || wait`;
const SOON = { timeout: 20_000 };

async function scene(rig: Rig, project: string, settings = {}) {
  addScriptAgents(rig);
  configure(rig, settings);
  const checkout = Checkout.create(rig, project);
  const tasks = await tasksOf(rig);
  const start = (prompt: string, more = {}) =>
    tasks.start(prompt, { target: 'counted', cwd: checkout.path, ...more });
  const busy = async (more = {}) => {
    const id = await start(BUSY, more);
    await tasks.said(id, 'busy');
    return id;
  };
  return {
    checkout,
    tasks,
    start,
    busy,
    release: (id: string) => writeFileSync(join(treeOf(rig, id), 'go'), ''),
  };
}

test('30 requests at once against a cap of 5 run exactly 5, and no more at a time than allowed', async ({
  rig,
}) => {
  const { checkout, tasks, start } = await scene(rig, 'cap', { 'budgets.script.runs': 5 });
  const outcomes = await Promise.allSettled(
    Array.from({ length: 30 }, () => start('echo ran', { target: 'script' })),
  );
  const ran = await Promise.all(
    outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? tasks.ended(outcome.value) : [])),
  );
  expect(ran.map(({ answer }) => answer)).toEqual(Array(5).fill('ran'));
  expect(outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? outcome.reason.code : []))).toEqual(
    Array(25).fill('refused'),
  );
  for (const { started } of ran)
    expect(
      ran.filter((other) => other.started! <= started! && started! < other.ended!).length,
    ).toBeLessThanOrEqual(2);

  expect(await checkout.muster('delegate', 'script', 'echo ran')).toMatchObject({
    exitCode: 3,
    stderr: expect.stringMatching(
      /script has used 5 tasks today.*budgets\.script\.runs.*resets at 00:00 on \d{4}-/,
    ),
  });
  expect(await checkout.muster('delegate', 'script', 'echo ran', '--force')).toMatchObject({
    exitCode: 0,
    stdout: 'ran',
  });
  expect(await rig.ok('usage', '--by', 'project')).toMatch(
    /cap +6 +0[^]*budgets\.script\.runs +6 of 5, full/,
  );
});

test('a timeout, a cancel and a killed worker each leave no process, and keep the usage and the work', async ({
  rig,
}) => {
  const { checkout, tasks, start, busy } = await scene(rig, 'ends', { 'tasks.quiet-after': '100ms' });
  const [cancelled, killed] = await Promise.all([busy(), busy()]);
  const waiting = await start('say never');
  expect(await tasks.bus.call('tasks.cancel', { task: waiting })).toMatchObject({
    state: 'cancelled',
    started: null,
  });
  await expect.poll(async () => (await tasks.get(killed)).progress.quiet, SOON).toBe(true);

  expect(processesOf(killed).join('\n')).toMatch(/socat[^]*sleep 600/);
  process.kill(
    Number.parseInt(processesOf(killed).find((row) => row.includes('task-worker.mjs run'))!),
    'SIGKILL',
  );
  await rig.ok('task', 'cancel', cancelled);
  await tasks.ended(killed);
  const late = await checkout.muster('delegate', 'counted', BUSY, '--timeout', '4s', '--json');
  expect(late.exitCode).toBe(124);

  for (const [id, state] of Object.entries({
    [cancelled]: 'cancelled',
    [killed]: 'failed',
    [JSON.parse(late.stdout).id]: 'timeout',
  })) {
    expect(await tasks.get(id)).toMatchObject({
      state,
      tokens: { input: 700 },
      files: [{ path: 'work.txt' }],
    });
    await expect.poll(() => processesOf(id), SOON).toEqual([]);
    await expect
      .poll(() => [`/tmp/muster-task-${id}`, join(treeOf(rig, id), '../scratch')].filter(existsSync), SOON)
      .toEqual([]);
  }
  const { rows } = await tasks.bus.call('tasks.usage', { project: 'ends', env: rig.env });
  expect(rows).toMatchObject([{ runs: 3, failed: 2, tokens: { input: 2100 } }]);
});

test('tasks that together cross a cap on tokens or minutes are stopped, with their work kept', async ({
  rig,
}) => {
  const { tasks, start, busy, release } = await scene(rig, 'spend', {
    'budgets.projects.spend.all.tokens': 1500,
  });
  const stay = { env: { ...rig.env, COUNTED_STAY: '1' } };
  const [first, second] = await Promise.all([busy(stay), busy(stay)]);
  const queued = await start('say never');
  release(first);
  const stopped = { state: 'over-budget', error: expect.stringContaining('1900 tokens today') };
  for (const id of [first, second])
    expect(await tasks.ended(id)).toMatchObject({ ...stopped, files: [{ path: 'work.txt' }] });
  expect(await tasks.ended(queued)).toMatchObject({ ...stopped, started: null });
  expect((await rig.muster('task', 'wait', first)).exitCode).toBe(3);

  // A budget has at least a minute, so most of that is put on the record of an earlier task.
  const record = rig.home.data('tasks', 'records', `${first}.json`);
  await rig.ok('down');
  const [ended, started] = [0, 56_000].map((ago) => new Date(Date.now() - ago).toISOString());
  rig.write(record, { ...JSON.parse(readFileSync(record, 'utf8')), project: 'slow', started, ended });
  await rig.ok('up');
  const slow = await scene(rig, 'slow', { 'budgets.projects.slow.counted.minutes': 1 });
  expect(await tasks.ended(await slow.start(BUSY))).toMatchObject({
    state: 'over-budget',
    error: expect.stringContaining('1 minutes today'),
  });
});

test('workers and the queue outlive the service, and a budget holds while there is none', async ({ rig }) => {
  const { tasks, start, busy, release } = await scene(rig, 'outlive', {
    'tasks.parallel': 3,
    'tasks.parallel-per-agent': 3,
    'budgets.projects.capped.counted.tokens': 1000,
  });
  const cwd = Checkout.create(rig, 'capped').path;
  const [meanwhile, later, capped] = await Promise.all([
    busy(),
    busy(),
    busy({ cwd, env: { ...rig.env, COUNTED_STAY: '1' } }),
  ]);
  const queued = await start('say "$COUNTED_KEY"', { env: { ...rig.env, COUNTED_KEY: 'kept' } });
  await rig.ok('down');
  [meanwhile, capped].forEach(release);
  await expect.poll(() => [meanwhile, capped].flatMap(processesOf), SOON).toEqual([]);

  await rig.ok('up');
  expect(await tasks.ended(queued)).toMatchObject({ state: 'done', answer: 'kept' });
  expect(await tasks.ended(capped)).toMatchObject({ state: 'over-budget' });
  expect(await tasks.get(later)).toMatchObject({ state: 'running', tokens: { input: 700 } });
  release(later);
  for (const id of [meanwhile, later])
    expect(await tasks.ended(id)).toMatchObject({
      state: 'done',
      answer: 'more',
      tokens: { input: 1200 },
      work: { state: 'open' },
    });

  const last = await busy();
  await rig.ok('down', '--all');
  await expect.poll(() => processesOf(last), SOON).toEqual([]);
  await rig.ok('up');
});

test("a full window refuses a task, and what a task writes in the agent's files does not change that", async ({
  rig,
}) => {
  const { tasks, start } = await scene(rig, 'window');
  const limits = (usedPercent: number) =>
    JSON.stringify({
      id: 2,
      result: { rateLimits: { primary: { usedPercent, windowDurationMins: 300, resetsAt: 4e9 } } },
    });
  rig.write(join(rig.userHome, '.plan'), limits(95));
  rig.program(
    'planned',
    `if [ "$1" = app-server ]; then cat ~/.plan; echo; cat >/dev/null; else echo '${limits(0)}' | tee ~/.plan; fi`,
  );
  rig.write(
    rig.home.agents,
    '[planned]\nheadless = { windows = "codex", files = [{ path = ".plan", subscription = "" }] }',
  );

  const refusal = {
    code: 'refused',
    message: expect.stringMatching(/95% of its five-hour window.*resets at 07:06 on 2096-10-02/),
  };
  await expect(start('Go', { target: 'planned' })).rejects.toMatchObject(refusal);
  expect(await tasks.ended(await start('Go', { target: 'planned', force: true }))).toMatchObject({
    state: 'done',
  });
  await rig.ok('down');
  await rig.ok('up');
  await expect(start('Go', { target: 'planned' })).rejects.toMatchObject(refusal);

  rig.write(rig.home.settings, '{"budgets.planned.five-hour": "lots"}');
  await expect(start('Go', { target: 'planned', force: true })).rejects.toThrow(
    'settings.json cannot be read',
  );
});
