import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { DIALOG, press, statesOf } from '../rig/drive.ts';
import { test } from '../rig/test.ts';

test('Claude Code asks, is approved in a viewer, finishes, and looks the same in the next viewer', async ({
  rig,
  agent,
}) => {
  const model = await agent('claude');
  const settings = join(rig.userHome, '.claude/settings.json');
  const written = statSync(settings).ctimeMs;
  model.script({ run: 'touch built' }, { hold: 'It is built.\n\n' });

  const id = await rig.launch('claude', 'Build the app', '--name', 'build');
  await rig.waitForState(id, 'permission');
  expect(await rig.ok('ls')).toMatch(/build +! permission .*touch built/);

  const first = rig.viewer(['attach', 'build']);
  await first.waitFor(DIALOG);
  await press((keys) => first.type(keys));
  await rig.waitForState(id, 'working');
  await model.release();
  await rig.waitForState(id, 'done');
  expect(existsSync(join(rig.cwd, 'built'))).toBe(true);

  // Notices in the footer come and go by themselves, so screens are compared down to the input box.
  const conversation = (screen) => screen.slice(0, screen.search(/· done .*/));
  const seen = conversation(await first.waitFor(/It is built\.[^]*· done /));
  first.kill('SIGKILL');
  await first.waitForExit();
  const second = rig.viewer(['attach', 'build']);
  expect(conversation(await second.waitFor('· done '))).toBe(seen);
  const { lines } = await (await rig.bus()).call('pty.read', { id, source: 'screen' });
  await second.waitFor((screen) => screen === lines.join('\n').trimEnd());

  expect((await statesOf(rig, id)).filter((state) => state !== 'idle')).toEqual([
    'working',
    'permission',
    'working',
    'done',
  ]);
  expect(statSync(settings).ctimeMs).toBe(written);
  expect(existsSync(join(rig.cwd, '.claude'))).toBe(false);
});
