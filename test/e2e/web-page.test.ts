import { expect } from 'vitest';
import { accessibilityFaults, photograph, terminalShows } from '../rig/browser.ts';
import { test } from '../web/test.ts';

test('a link opens the page, where a session can be found and typed into', async ({ rig, open }) => {
  const page = await open();
  await page.getByText('Nothing is running').waitFor();
  await photograph(page, 'grid-empty');
  await rig.launch('--name', 'echo', '--', 'sh', '-c', 'echo ready; read name; echo "hi $name"; cat');
  await page.getByRole('navigation').getByRole('link', { name: 'echo' }).click();
  await terminalShows(page, 'ready');
  await page.keyboard.type('you\n');
  await terminalShows(page, 'hi you');
  await photograph(page, 'terminal');
  expect(await accessibilityFaults(page)).toEqual([]);
});
