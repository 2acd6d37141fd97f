import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { PATIENCE_MS } from '../rig/changes.ts';
import { puppet } from '../rig/puppet.ts';
import { test } from '../rig/test.ts';

test('the empty board names the agents found, starts one, and gives the terminal back', async ({ rig }) => {
  rig.program('claude', 'echo "started with $*" | tail -c 60; cat');
  const board = rig.viewer([]);
  expect(await board.waitFor('Found Claude Code.')).toContain('No sessions');

  board.type('s');
  await board.waitFor('Start a session');
  board.type('Tidy up\r');
  await board.waitFor('Started claude');
  await board.waitFor('Tidy up');

  board.type('q');
  expect(await board.waitForExit()).toMatchObject({ exitCode: 0 });
  expect(board.xterm.buffer.active.type).toBe('normal');
  expect(await rig.json('ls')).toMatchObject([{ agent: 'claude', exitCode: null }]);
});

test('the board previews, filters, attaches and comes back, renames, and kills only on a yes', async ({
  rig,
}) => {
  const [api] = await Promise.all([puppet(rig, 'api'), puppet(rig, 'docs')]);
  const board = rig.viewer([]);
  await board.waitFor('2 sessions');

  board.type('/api\r');
  expect(await board.waitFor(/api is ready[^]*1 of 2/)).not.toContain('docs');
  await api.say('a live line\r\n');
  await board.waitFor('a live line');

  board.press('Enter');
  await board.waitFor((screen) => screen.includes('a live line') && !screen.includes('q quit'));
  board.type('typed here');
  await rig.waitForText('api', 'typed here');
  board.press('Prefix');
  board.type('d');
  await board.waitFor('q quit');

  board.type('r\x15docs\r');
  await board.waitFor(/✗ .*docs/);
  board.type('\x15apple\r');
  await board.waitFor('api is now apple.');

  board.type('x');
  await board.waitFor('Kill apple');
  board.press('Enter');
  await board.waitFor('q quit');
  expect(await rig.json('ls')).toMatchObject([{ exitCode: null }, { exitCode: null }]);
  board.type('xy');
  await rig.waitForState('apple', 'exited');
});

test('a result is unread in the feed, and unseen until it is looked at', async ({ rig }) => {
  const { id } = await puppet(rig, 'api');
  const board = rig.viewer([]);
  await board.waitFor('api is ready');
  await (await rig.bus()).call('status.report', { id, state: 'done' });
  await rig.ok('notify', 'The backup is over');
  await board.waitFor(/unread[^]*DONE, NOT SEEN/);

  board.type('i');
  await board.waitFor(/● .*The backup is over/);
  board.type('m');
  await board.waitFor('0 unread');
  expect(await rig.json('ls')).toMatchObject([{ state: 'done', seen: false }]);

  board.type('qw');
  await rig.waitForSession(id, ({ seen }) => seen);
});

test("a new workspace runs the repository's set-up after a yes, and says why it has no CI", async ({
  rig,
}) => {
  rig.write('.muster/setup.sh', 'touch prepared\n', 0o755);
  const commit =
    'git init -q && git add . && git -c user.name=T -c user.email=t@example.invalid commit -qm One';
  await rig.run(['sh', '-c', commit]);
  const board = rig.viewer([]);
  await board.waitFor('No agent was found');

  board.type('NTidy up\r');
  await board.waitFor(/touch prepared[^]*Run it/);
  expect(await rig.json('workspace', 'list')).toEqual([]);
  board.type('y');
  await board.waitFor('tidy-up is on');
  const [{ path }] = await rig.json('workspace', 'list');
  await expect.poll(() => existsSync(join(path, 'prepared')), { timeout: PATIENCE_MS }).toBe(true);
  board.type('g');
  await board.waitFor('No CI: it has no remote on GitHub.');
});
