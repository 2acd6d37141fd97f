import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { jobLog, Scene } from '../github/support.ts';
import { TOKEN } from '../rig/github/server.ts';
import { test } from '../rig/test.ts';

test('a small change goes from a sentence to a clean merge without leaving the board', async ({
  rig,
  agent,
}) => {
  const model = await agent('claude');
  const scene = await Scene.open(rig);
  onTestFinished(() => scene.github.close());
  const remote = await scene.hosted('acme/app');
  await scene.checkout(rig.cwd, remote.url);

  const board = rig.viewer([], { cols: 160, rows: 40, env: { GH_TOKEN: TOKEN } });
  const step = (keys, sought) => {
    board.type(keys);
    return board.waitFor(sought);
  };
  await board.waitFor('Found Claude Code');

  model.script(
    { run: 'echo cookie > login.txt && git add login.txt && git commit -qm "Wait for the cookie"' },
    { say: 'Committed.' },
  );
  await step('NFix the flaky login test\r', /NEEDS YOU[^]*git commit[^]*a answer/);
  await step('a', 'y allow once');
  await step('y', /✓ done[^]*P pull request/);
  const [{ id, name, path }] = await rig.json('workspace', 'list');
  await board.waitFor(/context \S+ · \S+ tokens/);

  await step('v', /Review of [^]*Wait for the cookie[^]*\+cookie/);
  await step('qP', /Push \S+ to origin and open a pull request\?/);
  expect(scene.writes).toEqual([]);
  await step('y', 'Opened #1.');

  const [pull] = scene.github.pulls;
  pull.check('test', { conclusion: 'FAILURE', log: jobLog('login: expected 200, got 401') });
  // Asking spares the wait for the next poll.
  await rig.ok('ci', 'status', name);
  await board.waitFor(/NEEDS YOU[^]*Failed: CI \/ test[^]*F fix/);
  await step('L', 'expected 200, got 401');
  model.script({ say: 'The runner was slow.' });
  await step('qF', /The runner was slow[^]*1 failed check/);
  await step('R', 'Running again');
  pull.checks.at(-1).conclusion = 'SUCCESS';
  await rig.ok('ci', 'status', name);
  await board.waitFor(/#1 ✓[^]*M merge/);

  await rig.waitForState(id, 'done');
  await rig.ok('pause', name);
  await board.waitFor('c resume');
  await step('c', 'Resumed');
  model.script({ say: 'Nothing is left.' });
  await step('pAnything left?\r', /✓ done[^]*Nothing is left/);
  expect(model.requests.at(-1).prompts.join()).toContain('CI failed');

  await step('C', /stays[^]*Pull request #1 is open/);
  await step('qM', 'Merge #1 into main?');
  await step('y', /Merged #1[^]*C clean/);
  await step('C', 'Remove the worktree');
  expect(existsSync(join(path, 'login.txt'))).toBe(true);
  await step('y', `Removed ${name}.`);
  expect(existsSync(path)).toBe(false);
  expect(await scene.git(remote.folder, 'show', 'main:login.txt')).toBe('cookie');
});
