import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { accessibilityFaults, goTo, PHONE, photograph, terminalShows } from '../rig/browser.ts';
import { Checkout } from '../rig/checkout.ts';
import { press } from '../rig/drive.ts';
import { test } from './test.ts';

test('the real Claude Code is answered and prompted from a desk, a phone and a terminal at once', async ({
  rig,
  open,
  agent,
}) => {
  const model = await agent('claude');
  model.script({ run: 'touch built' }, { say: 'It is built.' });
  const [{ id, path }, desk, phone] = await Promise.all([
    Checkout.create(rig).workspace('Build it', { start: { agent: 'claude' } }),
    open(),
    open(PHONE),
  ]);
  const viewer = rig.viewer(['attach', id], { cols: 100, rows: 30 });

  await goTo(desk, 'inbox');
  await desk.getByRole('article').getByText('touch built', { exact: true }).waitFor();
  await viewer.waitFor('Do you want to proceed?');
  expect(await desk.title()).toBe('(1) Inbox · Muster');
  await desk.getByRole('button', { name: 'Allow once' }).click();
  await desk.getByText('Nothing needs you').waitFor();
  await viewer.waitFor('It is built.');
  expect(existsSync(join(path, 'built'))).toBe(true);

  model.script({ ask: 'Which cache?', options: ['Redis', 'Memory'] }, { say: 'Memory it is.' });
  await goTo(desk, `w/${id}`);
  await terminalShows(desk, 'It is built.');
  await desk.keyboard.type('Add a cache');
  await desk.keyboard.press('Shift+Enter');
  await desk.keyboard.type('for sessions');
  await viewer.waitFor('for sessions');
  await press(() => desk.keyboard.press('Enter'));
  await rig.waitForState(id, 'question');
  expect(model.lastBody).toContain(String.raw`Add a cache\nfor sessions`);

  const size = async () => (await (await rig.bus()).call('terminal.frame', { id })).cols;
  const atTheDesk = await size();
  await goTo(phone, `w/${id}`);
  await terminalShows(phone, 'Which cache?');
  await photograph(desk, 'claude-desk');
  await photograph(phone, 'claude-phone');
  expect(await accessibilityFaults(phone)).toEqual([]);
  await phone.getByRole('button', { name: '2 Memory' }).tap();
  await terminalShows(desk, 'Memory it is.');
  model.script({ say: 'Heard the phone.' });
  await phone.getByLabel('Prompt', { exact: true }).fill('One more thing');
  await phone.getByLabel('Send').tap();
  await terminalShows(phone, 'Heard the phone.');
  expect(await size()).toBe(atTheDesk);

  viewer.type('from the terminal');
  await terminalShows(desk, 'from the terminal');
  expect(await size()).toBe(100);
  await desk.getByRole('navigation').getByText('context').waitFor();
});
