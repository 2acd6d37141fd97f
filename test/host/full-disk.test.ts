import { rmSync, writeFileSync } from 'node:fs';
import { Bus } from '@muster/bus/client';
import { Home } from '@muster/config/home';
import { expect } from 'vitest';
import { test } from '../rig/test.ts';
import { crashHost, exitCodeOf, historyOf, numbered, start } from './support.ts';

const DISK_BYTES = 64 << 20;
const UNSHARE = ['unshare', '--map-root-user', '--mount'];

test('a full disk ends no session, and the history catches up once there is room', async ({ rig, skip }) => {
  skip(
    process.platform !== 'linux' || (await rig.run([...UNSHARE, 'true'])).exitCode !== 0,
    'it needs a mount namespace',
  );
  const script = `mkdir $MUSTER_HOME && mount -t tmpfs -o size=${DISK_BYTES} disk $MUSTER_HOME && muster up && echo mounted && exec cat`;
  const namespace = rig.terminal([...UNSHARE, 'sh', '-c', script]);
  await namespace.waitFor('mounted');
  const home = new Home(`/proc/${namespace.pid}/root${rig.home.root}`);
  const bus = Bus.of(home);
  rig.bus = async () => bus;
  const fill = () =>
    expect(() => writeFileSync(home.path('filler'), Buffer.alloc(DISK_BYTES))).toThrow('ENOSPC');

  // Wide lines, since the journal's last block still has some room.
  const wide = (line: string) => line.padStart(100, '0');
  const id = await start(
    rig,
    'stty -echo; echo ready; while read from to; do [ $to ] || exit $from; seq -f %0100g $from $to; done',
  );
  const print = async (from: number, to: number) => {
    await rig.type(id, `${from} ${to}\r`);
    await rig.waitForText(id, wide(`${to}`));
  };
  await rig.waitForText(id, 'ready');

  fill();
  await print(1, 500);
  expect((await historyOf(rig, id)).length).toBeLessThan(500);
  await expect(start(rig, 'true')).rejects.toThrow(/ENOSPC|No space/);
  rmSync(home.path('filler'));
  expect(await historyOf(rig, id)).toEqual(['ready', ...numbered(500).map(wide)]);

  fill();
  await crashHost(rig, id);
  await print(501, 600);
  await bus.call('pty.read', { id, source: 'screen' });
  await rig.type(id, '9\r');
  expect(await exitCodeOf(rig, id)).toBe(9);
  await rig.waitForSession(id, ({ exitCode }) => exitCode === 9);
  await bus.close();
});
