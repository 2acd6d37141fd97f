import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '@muster/store/json';
import { until } from '@muster/system/until';
import { expect } from 'vitest';
import { PATIENCE_MS } from '../rig/changes.ts';
import { test } from '../rig/test.ts';
import { actor, crashNotify } from './support.ts';

test('the hold follows agents and the user, and a crash frees it', async ({ rig }) => {
  // Like the real ones, it holds for as long as its command runs. This one refuses the sleep lock, as over SSH.
  const [log, refuse] = [join(rig.cwd, 'holds'), join(rig.cwd, 'refuse')];
  const script = `if [ "$1" = --what=idle:sleep ] || [ -e ${refuse} ]; then echo 'Access denied' >&2; exit 1; fi
while [ "\${1#-}" != "$1" ]; do shift; done; echo held >>${log}; "$@"; echo freed >>${log}`;
  for (const name of ['systemd-inhibit', 'caffeinate']) rig.program(name, script);
  const count = (word: string) => (readText(log) ?? '').split(word).length - 1;
  const reaches = async (held: number, freed: number) => {
    await until(() => count('held') === held && count('freed') === freed, PATIENCE_MS);
    expect([count('held'), count('freed')]).toEqual([held, freed]);
  };

  expect(await rig.muster('summary')).toMatchObject({ stdout: '', exitCode: 0 });
  expect(existsSync(rig.home.root)).toBe(false);

  rig.write(refuse, '');
  expect(await rig.muster('awake', 'on')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Access denied'),
  });
  await rig.run(['rm', refuse]);
  expect(await rig.muster('awake', 'status')).toMatchObject({
    exitCode: 1,
    stdout: 'Not held: the system may sleep.',
  });

  const { until: end } = await rig.json('awake', 'on', '--for', '2h');
  await crashNotify(rig);
  await reaches(2, 1);
  expect(await rig.json('awake', 'status')).toMatchObject({ active: true, source: 'manual', until: end });
  await rig.ok('awake', 'off');
  await reaches(2, 2);

  await (await actor(rig, 'builder')).say('working');
  await reaches(3, 2);
  expect(await rig.ok('awake', 'off')).toBe('Held while builder works.');
  await rig.ok('down');
  await reaches(3, 3);
});
