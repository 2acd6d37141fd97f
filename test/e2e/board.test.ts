import { expect } from 'vitest';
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
