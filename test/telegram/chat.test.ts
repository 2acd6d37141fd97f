import { readFileSync, statSync } from 'node:fs';
import { expect } from 'vitest';
import { Checkout } from '../rig/checkout.ts';
import { installScribe, Scribe } from '../rig/scribe.ts';
import { test } from '../rig/telegram/test.ts';

async function scribeIn(rig, name) {
  installScribe(rig);
  const scribe = await new Scribe(rig, name).launch();
  await rig.waitForState(name, 'idle');
  return scribe;
}

test('nothing reaches a shell, and nothing that is old, unclear or a command reaches an agent', async ({
  rig,
  phone,
}) => {
  const [one, two] = [await scribeIn(rig, 'one'), await scribeIn(rig, 'two')];
  await rig.launch('--name', 'shell');
  await rig.waitForText('shell', '$');
  const tail = await phone.ask('/tail shell');
  expect((await phone.ask('touch ran', { replyTo: tail })).text).toMatch(/nothing is typed into a shell/);
  expect(await rig.screen('shell')).not.toContain('touch');

  const which = await phone.ask('Hello <there>');
  expect(which.text).toMatch(/Which agent/);
  phone.press(which, 'two');
  await phone.message(/For two\./);
  await rig.waitForState('two', 'working');
  two.end();
  expect((await phone.ask('\n !touch ran')).text).toMatch(/starts with "!"/);
  expect((await phone.ask(' /permissions')).text).toMatch(/no such command/);

  const date = Math.floor(Date.now() / 1000) - 3 * 3600;
  const [dropped, confirmed] = [
    await phone.ask('Drop this', { date }),
    await phone.ask('Keep this', { date }),
  ];
  expect((await phone.ask('/stop two', { date })).text).toMatch(/was not done/);
  expect(two.prompts).toEqual(['Hello <there>']);
  phone.press(dropped, 'Discard');
  expect(await phone.toast(phone.press(dropped, 'Send'))).toMatch(/settled already/);
  phone.press(confirmed, 'Send');
  await two.until(() => two.prompts.length === 2);
  expect([one.prompts, two.prompts]).toEqual([[], ['Hello <there>', 'Keep this']]);
});

test('a button answers only its own dialog, and a message says when that was settled elsewhere', async ({
  rig,
  phone,
}) => {
  const scribe = await scribeIn(rig, 'one');
  scribe.open('permission', 'rm first');
  const first = await phone.message(/rm first/);
  expect(first.buttons.map(({ text }) => text)).toEqual(['Deny']);
  await rig.ok('answer', 'one', 'allow');
  scribe.open('permission', 'rm second');
  const second = await phone.message(/rm second/);
  expect((await phone.message(/rm first[^]*Answered elsewhere/)).buttons).toEqual([]);

  expect(await phone.toast(phone.press(first, 'Deny'))).toMatch(/settled already/);
  expect((await phone.ask('Yes', { replyTo: second })).text).toMatch(/^Queued/);
  expect(scribe.choices).toEqual(['Allow rm first? Yes']);
  await phone.toast(phone.press(second, 'Deny'));
  expect(scribe.choices).toEqual(['Allow rm first? Yes', 'Allow rm second? No']);
});

test('a file is saved privately for the agent, /mute silences alerts, and /new starts a workspace', async ({
  rig,
  phone,
}) => {
  const scribe = await scribeIn(rig, 'one');
  phone.files.set('f1', 'the log');
  phone.write(undefined, { caption: 'See this', document: { file_id: 'f1', file_name: '../../a b.log' } });
  const [, path] = /^See this\s+The attached file is (\S+)$/.exec(
    await scribe.until(() => scribe.prompts[0]),
  );
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual(['the log', 0o600]);
  expect(path.startsWith(rig.home.data('telegram', 'files'))).toBe(true);
  const huge = await phone.ask(undefined, { document: { file_id: 'f2', file_size: 21 << 20 } });
  expect(huge.text).toMatch(/20 MB/);

  expect((await phone.ask('/mute 2h')).text).toMatch(/Muted for 2h/);
  const channels = await (await rig.bus()).call('notify.channels', {});
  expect(channels.filter(({ mutedUntil }) => mutedUntil).map(({ name }) => name)).toEqual(['telegram']);

  expect((await phone.ask('/new Fix it')).text).toMatch(/knows no project/);
  Checkout.create(rig);
  rig.program('aider', 'exec cat');
  await rig.ok('project', 'add');
  await rig.ok('config', 'set', 'workspaces.agent', 'aider');
  expect((await phone.ask('/new app Fix the login')).text).toMatch(/^Started/);
  expect(await rig.json('workspace', 'list')).toMatchObject([
    { title: 'Fix the login', sessions: [expect.any(String)] },
  ]);
});
