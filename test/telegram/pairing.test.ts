import { existsSync, statSync } from 'node:fs';
import { expect } from 'vitest';
import { OWNER, TOKEN } from '../rig/telegram/server.ts';
import { setUp, test } from '../rig/telegram/test.ts';

const STRANGER = 666;

const holders = async (rig) => (await rig.run(['grep', '-rlaF', TOKEN, rig.home.root])).stdout;

test('setup hides the token, pairs one person, ignores all others, and unpair removes it all', async ({
  rig,
  telegram,
}) => {
  const terminal = rig.viewer(['telegram', 'setup'], { cols: 120, rows: 40 });
  await terminal.waitFor('Token:');
  terminal.type(`${TOKEN}\r`);
  const screen = await terminal.waitFor('Waiting for the code');
  const [, code] = /t\.me\/test_muster_bot\?start=(\w+)/.exec(screen);
  expect(screen).toMatch(/(.*[█▀▄]{9}.*\n){2}/);
  expect(terminal.output).not.toContain(TOKEN.slice(7));

  telegram.write('wrongcode2', { from: STRANGER });
  telegram.write(code, { from: STRANGER, chat: { id: -5, type: 'group' } });
  expect((await telegram.ask(`/start ${code}`)).text).toContain('Paired');
  await terminal.waitFor(`now listens to User ${OWNER} alone`);

  await rig.launch('--name', 'private', '--', 'cat');
  const list = await telegram.ask('/sessions');
  expect(list.text).toContain('private');
  for (const text of [`/start ${code}`, '/sessions']) telegram.write(text, { from: STRANGER });
  telegram.write('/sessions', { chat: { id: -5, type: 'group' } });
  telegram.press(list, 'private', STRANGER);
  await telegram.ask('/help');
  expect(telegram.sent.map(({ chat }) => chat)).toEqual([OWNER, OWNER, OWNER]);
  expect(telegram.toasts.size).toBe(0);
  expect(await rig.musterWith({ input: TOKEN }, 'telegram', 'setup')).toMatchObject({ exitCode: 3 });

  const file = rig.home.data('telegram', 'token');
  expect(await holders(rig)).toBe(file);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  await rig.ok('telegram', 'unpair');
  await telegram.until(() => !telegram.waiting);
  expect(existsSync(rig.home.data('telegram'))).toBe(false);
  expect(await rig.json('telegram', 'status')).toMatchObject({ state: 'off' });
});

test('a bad token, a bot in use and an outage keep nothing, and five wrong codes end the right one', async ({
  rig,
  telegram,
}) => {
  const refusal = async (input) => {
    const { stderr, exitCode } = await rig.musterWith({ input }, 'telegram', 'setup');
    expect(stderr).not.toContain(input);
    return `${exitCode} ${stderr}`;
  };
  expect(await refusal('my password')).toMatch(/^2 .*BotFather/);
  expect(await refusal(`${TOKEN}x`)).toMatch(/^1 .*does not know that token/);
  telegram.webhook = 'https://example.invalid/hook';
  expect(await refusal(TOKEN)).toMatch(/^3 .*has a webhook/);
  telegram.trouble = () => 'drop';
  expect(await refusal(TOKEN)).toMatch(/^1 .*cannot be reached/);
  expect(await holders(rig)).toBe('');

  Object.assign(telegram, { webhook: '', trouble: () => undefined });
  const { code } = await setUp(rig);
  await telegram.until(() => telegram.waiting);
  for (const guess of ['a', 'b', 'c', 'd', 'e', code]) telegram.write(guess, { from: STRANGER });
  await expect
    .poll(() => rig.json('telegram', 'status'), { timeout: 30_000 })
    .toMatchObject({ state: 'unpaired' });
  expect(telegram.sent).toEqual([]);
});

test("the token goes to the system's keyring where there is one, and leaves it again", async ({
  rig,
  telegram,
  skip,
}) => {
  skip(process.platform !== 'linux', 'a private keyring needs D-Bus');
  rig.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${rig.root}/dbus`;
  const daemons = `dbus-daemon --session --fork --address="$DBUS_SESSION_BUS_ADDRESS"
    printf password | gnome-keyring-daemon --unlock --components=secrets`;
  await rig.run(['sh', '-c', `(${daemons}) >/dev/null 2>&1`]);
  const stored = async () =>
    (await rig.run(['secret-tool', 'lookup', 'muster-telegram', (await rig.bus()).machine])).stdout;

  const { code, tokenIn } = await setUp(rig);
  expect([tokenIn, await stored(), await holders(rig)]).toEqual(['keyring', TOKEN, '']);
  await rig.ok('down');
  await rig.ok('up');
  expect((await telegram.ask(code)).text).toContain('Paired');
  expect(await rig.ok('uninstall', '--dry-run')).toContain('keyring');
  expect(await stored()).toBe(TOKEN);
  await rig.ok('uninstall');
  expect(await stored()).toBe('');
});
