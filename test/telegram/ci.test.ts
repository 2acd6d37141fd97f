import { expect, onTestFinished } from 'vitest';
import { jobLog, Scene } from '../github/support.ts';
import { TOKEN } from '../rig/github/server.ts';
import { installScribe, Scribe } from '../rig/scribe.ts';
import { test } from '../rig/telegram/test.ts';

test('a red build is handed to its agent, or run again, once for each press', async ({ rig, phone }) => {
  rig.env.GH_TOKEN = TOKEN;
  const scene = await Scene.open(rig);
  onTestFinished(() => scene.github.close());
  await scene.checkout(rig.cwd, (await scene.hosted('acme/app')).url);
  const { path } = await scene.workspace('login');
  installScribe(rig);
  const scribe = await new Scribe(rig, 'one').launch('scribe', '--cwd', path);
  await rig.ok('pr', 'create', 'login');
  const [pull] = scene.github.pulls;

  const fail = async (check) => {
    pull.check(check, { conclusion: 'FAILURE', log: jobLog(`FAIL ${check}`) });
    await rig.ok('ci', 'status', 'login');
    return phone.message(new RegExp(`CI / ${check}`));
  };
  await phone.toast(phone.press(await fail('unit'), 'Fix'));
  expect(await scribe.until(() => scribe.prompts[0])).toContain('FAIL unit');

  const red = await fail('lint');
  expect(await phone.toast(phone.press(red, 'Rerun'))).toMatch(/^Running again/);
  const writes = scene.writes.length;
  expect(await phone.toast(phone.press(red, 'Rerun'))).toMatch(/settled already/);
  expect(scene.writes).toHaveLength(writes);
});
