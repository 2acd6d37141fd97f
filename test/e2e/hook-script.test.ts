import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { REPOSITORY } from '../rig/paths.ts';
import { test } from '../rig/test.ts';

const QUIET = { stdout: '', stderr: '', exitCode: 0 };
const STOP = '{"hook_event_name":"Stop","last_assistant_message":"é \\n %s $HOME @file"}';
const CLEAR = '{"hook_event_name":"SessionStart","source":"clear"}';

/** A session's side of the contract, with no service to read the spool. */
function session(rig) {
  const spool = join(rig.root, 'a spool');
  mkdirSync(spool);
  const own = { MUSTER_SESSION: 's1', MUSTER_HOOK_SPOOL: spool };
  const hook = (input, env = {}) =>
    rig.run(['sh', join(REPOSITORY, 'hooks/post.sh'), 'claude'], { input, env: { ...own, ...env } });
  const files = () => readdirSync(spool).map((name) => join(spool, name));
  return { hook, spool, files, spooled: () => files().map((file) => readFileSync(file, 'utf8')) };
}

test("a hook leaves its payload unchanged and in private, under its agent's id", async ({ rig }) => {
  const { hook, files, spooled } = session(rig);
  expect(await hook(STOP)).toEqual(QUIET);
  expect(spooled()).toEqual([STOP]);
  expect(statSync(files()[0]).mode & 0o777).toBe(0o600);
  await hook(STOP, { MUSTER_HOOK_AS: 'claude:work' });
  await hook(STOP, { MUSTER_HOOK_AS: 'codex:other' });
  expect(files().map((file) => /(\w+)\.[^.]+\.json$/.exec(file)[1])).toEqual(['claude', 'claude', 'work']);
});

test('outside Muster a hook does nothing', async ({ rig }) => {
  const { hook, spooled } = session(rig);
  expect(await hook(STOP.repeat(10_000), { MUSTER_SESSION: undefined })).toEqual(QUIET);
  expect(spooled()).toEqual([]);
});

test('with nowhere to spool, a hook still succeeds', async ({ rig }) => {
  const { hook } = session(rig);
  expect(await hook(STOP, { MUSTER_HOOK_SPOOL: join(rig.root, 'gone') })).toEqual(QUIET);
  expect(readdirSync(rig.cwd)).toEqual([]);
});

test('a full spool drops its oldest payload, but never a change of conversation', async ({ rig }) => {
  const { hook, spool, files, spooled } = session(rig);
  await hook(CLEAR);
  utimesSync(files()[0], 1, 1);
  for (let age = 2; age < 102; age++)
    utimesSync(rig.write(join(spool, `claude.${age}-turn.json`), `old ${age}`), age, age);
  await hook(STOP);
  expect(spooled()).toHaveLength(101);
  expect(spooled()).toEqual(expect.arrayContaining([CLEAR, 'old 3', STOP]));
  expect(spooled()).not.toContain('old 2');
});
