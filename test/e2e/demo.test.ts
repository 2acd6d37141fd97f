import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { PATIENCE_MS } from '../rig/changes.ts';
import { processesIn } from '../rig/processes.ts';
import { test } from '../rig/test.ts';

const PATIENTLY = { timeout: PATIENCE_MS, interval: 250 };

async function openDemo(rig) {
  const before = readdirSync(rig.userHome);
  const viewer = rig.viewer(['demo']);
  await viewer.waitFor('Demo: recordings');
  const env = { MUSTER_HOME: join(rig.env.TMPDIR, readdirSync(rig.env.TMPDIR)[0]!) };
  const leftBehind = () => [
    ...readdirSync(rig.env.TMPDIR),
    ...readdirSync(rig.cwd),
    ...readdirSync(rig.userHome).filter((name) => !before.includes(name)),
    ...[rig.home.root].filter(existsSync),
    ...processesIn(rig.root),
  ];
  return { viewer, leftBehind, muster: (...args) => rig.musterWith({ env }, ...args) };
}

test('the demo says what it is, plays five agents, takes an answer and leaves nothing', async ({ rig }) => {
  const { viewer, leftBehind, muster } = await openDemo(rig);
  const states = async () =>
    Object.fromEntries(
      JSON.parse((await muster('ls', '--json')).stdout).map(({ name, state }) => [name, state]),
    );
  await expect.poll(states, PATIENTLY).toMatchObject({ migrate: 'permission', cache: 'question' });
  expect(Object.keys(await states())).toHaveLength(5);
  viewer.type('/migrate\ra');
  await viewer.waitFor('y allow once');
  viewer.type('y');
  await viewer.waitFor('Answered migrate');
  await expect.poll(states, PATIENTLY).toMatchObject({ migrate: expect.stringMatching(/working|done/) });

  viewer.type('q');
  await viewer.waitFor('nothing of it is left');
  await viewer.waitForExit();
  expect(leftBehind()).toEqual([]);
});

test('a demo that is killed leaves nothing either', async ({ rig }) => {
  const { viewer, leftBehind } = await openDemo(rig);
  viewer.kill();
  await expect.poll(leftBehind, PATIENTLY).toEqual([]);
});
