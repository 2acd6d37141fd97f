import { cpSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { installedBuilds } from '@muster/config/builds';
import { identify } from '@muster/system/process';
import { until } from '@muster/system/until';
import { expect } from 'vitest';
import { PATIENCE_MS } from '../rig/changes.ts';
import { CLI } from '../rig/paths.ts';
import { test } from '../rig/test.ts';

const { id: NEW } = JSON.parse(readFileSync(join(dirname(CLI), 'build.json'), 'utf8'));

/** An installed package of an earlier version, and a way to run its `muster`. */
function oldPackage(rig) {
  const folder = join(rig.root, 'old-package');
  cpSync(dirname(CLI), folder, { recursive: true });
  rig.write(join(folder, 'build.json'), { id: 'old', version: '0.0.1', time: '2099-01-01T00:00:00.000Z' });
  return { folder, muster: (...args) => rig.run([process.execPath, join(folder, 'muster.cjs'), ...args]) };
}

const buildsOf = async (rig, state) =>
  new Set(
    (await rig.json('services'))
      .filter((each) => each.state === state && each.build)
      .map(({ build }) => build),
  );

test('an upgrade in the middle of a Claude Code turn moves the services, and the turn ends rightly', async ({
  rig,
  agent,
}) => {
  const model = await agent('claude');
  model.script({ hold: 'Thinking it over' }, { run: 'touch built' }, { say: 'Built.' });
  const old = oldPackage(rig);
  const { id, pid, hostPid } = JSON.parse((await old.muster('run', '--json', 'claude', 'Think')).stdout);
  await until(() => model.requests.length > 0, PATIENCE_MS);
  await old.muster('wait', id, '--for', 'working');
  rmSync(old.folder, { recursive: true });

  expect(await rig.json('ls')).toMatchObject([{ state: 'working', pid, hostPid }]);
  expect(await buildsOf(rig, 'running')).toEqual(new Set([NEW]));
  expect(await buildsOf(rig, 'draining')).toEqual(new Set(['old']));
  model.release();
  await rig.waitForState(id, 'done');

  // Its hooks still run from the old build, and reach the new status service.
  await rig.type(id, '\x1b[200~Build it\x1b[201~\r');
  await rig.waitForSession(id, ({ detail }) => detail?.command === 'touch built');
  expect(await rig.json('explain', id)).toMatchObject({ hooksSilent: false });
  const events = (await rig.ok('events', 'session.state', '--no-follow')).split('\n');
  expect(events.map((line) => JSON.parse(line).state).slice(-4)).toEqual([
    'working',
    'done',
    'working',
    'permission',
  ]);

  await rig.ok('kill', id);
  await until(() => !identify(hostPid) && installedBuilds(rig.home).length === 1, PATIENCE_MS);
  expect([identify(hostPid), installedBuilds(rig.home)]).toEqual([undefined, [NEW]]);
});

test('an older package uses the services that run, and never takes them back', async ({ rig }) => {
  await rig.ok('up');
  const old = oldPackage(rig);
  expect((await old.muster('run', '-d', '--', 'cat')).exitCode).toBe(0);
  await old.muster('down');
  await old.muster('up');
  expect(await buildsOf(rig, 'running')).toEqual(new Set([NEW]));
});
