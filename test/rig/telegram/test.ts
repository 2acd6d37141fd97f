import type { Rig } from '../rig.ts';
import { test as base } from '../test.ts';
import { FakeTelegram, TOKEN } from './server.ts';

export async function setUp(rig: Rig) {
  const { stdout, stderr } = await rig.musterWith(
    { input: `\uFEFF${TOKEN}\r\n` },
    'telegram',
    'setup',
    '--json',
  );
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

export const test = base.extend<{ telegram: FakeTelegram; phone: FakeTelegram }>({
  /** A fake that the rig's next set-up will use. */
  telegram: async ({ rig }, use) => {
    const fake = await FakeTelegram.start();
    await rig.ok('config', 'set', 'telegram.api-url', fake.url);
    await use(fake);
    fake.close();
  },
  /** The same, paired. */
  phone: async ({ rig, telegram }, use) => {
    await telegram.ask(`/start ${(await setUp(rig)).code}`);
    await telegram.drained();
    await use(telegram);
  },
});
