import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Checkout } from '../rig/checkout.ts';
import { test } from '../rig/test.ts';
import { configure, tasksOf } from './support.ts';

/** The mock model reports this for each request. */
const requests = (count: number) => ({ input: 1200 * count, cached: 0, output: 40 * count });

for (const id of ['claude', 'codex', 'gemini', 'opencode'] as const) {
  test(`${id} completes a task in the sandbox, and its tokens are counted as it goes`, async ({
    rig,
    agent,
  }) => {
    const model = await agent(id);
    Checkout.create(rig);
    configure(rig);
    const tasks = await tasksOf(rig);
    model.script(
      { edit: 'copy.txt', content: 'a\n' },
      { run: 'cat copy.txt >> a.txt', unasked: true },
      { hold: 'Copied it.' },
    );
    const task = await tasks.start('Copy a.txt', { target: id });

    await Promise.race([model.holding(), tasks.ended(task).then((early) => expect(early).toBeUndefined())]);
    await expect
      .poll(async () => (await tasks.get(task)).tokens.input, { timeout: 10_000 })
      .toBeGreaterThanOrEqual(2400);
    await model.release();

    const { stdout, stderr, exitCode } = await rig.muster('task', 'wait', task);
    expect({ stdout, exitCode }).toEqual({ stdout: 'Copied it.', exitCode: 0 });
    expect(stderr).toContain('$ cat copy.txt >> a.txt');
    expect(model.requests[0]?.prompts.join()).toMatch(/Do not commit[^]*You have no network[^]*Copy a\.txt/);
    expect(await tasks.get(task)).toMatchObject({
      tokens: requests(3),
      progress: { commands: 1, edits: 1 },
      files: [{ path: 'a.txt' }, { path: 'copy.txt' }],
      blockedHosts: [],
    });
    await tasks.bus.call('tasks.apply', { task });
    expect(readFileSync(join(rig.cwd, 'copy.txt'), 'utf8')).toBe('a\n');

    const { targets } = await tasks.bus.call(
      'tasks.targets',
      { env: rig.env, models: true },
      { timeoutMs: 30_000 },
    );
    expect(targets).toMatchObject([{ id, verified: true, billedByCall: true }]);
    expect(targets[0]?.models).not.toEqual([]);
    if (id !== 'codex') return;

    model.script({ say: 'Hello.' });
    await rig.waitForSession(await rig.launch(id, 'Greet me'), ({ usage }) => usage?.tokens.output);
    expect((await rig.json('usage')).rows).toMatchObject([
      { agent: id, project: 'app', source: 'session', runs: 1, tokens: requests(1) },
      { agent: id, project: 'app', source: 'task', runs: 1, tokens: requests(3) },
    ]);
  });
}
