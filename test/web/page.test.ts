import { readFileSync } from 'node:fs';
import { watchView } from '@muster/bus/views';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { accessibilityFaults, goTo, PHONE, photograph, terminalShows } from '../rig/browser.ts';
import { PATIENCE_MS } from '../rig/changes.ts';
import { Checkout } from '../rig/checkout.ts';
import type { Rig } from '../rig/rig.ts';
import { pidsOf } from '../rig/services.ts';
import { test } from './test.ts';

const eventually = <T>(read: () => T) => expect.poll(read, { timeout: PATIENCE_MS });
const ECHO = 'echo ready; while read line; do echo "got $line"; done';

/** Over the bus, which spares the start of a command. */
async function start(rig: Rig, name: string, script = ECHO, cwd = rig.cwd) {
  const program = { kind: 'command' as const, command: ['sh', '-c', script] };
  return (
    await (await rig.bus()).call('sessions.launch', { name, program, cwd, caller: { cwd, env: rig.env } })
  ).id;
}

async function sizeOf(rig: Rig, id: string) {
  const { cols, rows } = await (await rig.bus()).call('terminal.frame', { id });
  return `${cols}×${rows}`;
}

async function run(page: Page, typed: string) {
  await page.keyboard.press('Alt+Shift+K');
  await page.getByRole('combobox').fill(typed);
  await page.keyboard.press('Enter');
}

test('by keyboard alone: find a session, type, search, and go to what waits', async ({ rig, open }) => {
  const bus = await rig.bus();
  const page = await open();
  expect(page.url()).not.toContain('pair');
  await goTo(page, 'inbox');
  await page.getByText('Nothing needs you').waitFor();
  await photograph(page, 'inbox-empty');
  const [, other] = [await start(rig, 'echo'), await start(rig, 'other', 'echo elsewhere; cat')];
  await page.getByRole('link', { name: 'other' }).waitFor();

  await run(page, 'ech');
  await terminalShows(page, 'ready');
  await page.keyboard.type('grüß 世界\n');
  await terminalShows(page, 'got grüß 世界');
  await page.keyboard.press('Control+Shift+F');
  await page.keyboard.type('nowhere');
  await page.getByText('No match').waitFor();
  await page.getByLabel('Find in the terminal').fill('got');
  await page.locator('.xterm-find-result-decoration').first().waitFor();
  await photograph(page, 'terminal-find');
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.press('Escape');

  await bus.call('status.report', { id: other, state: 'question', message: 'Which one?' });
  await eventually(() => page.title()).toBe('(1) echo · Muster');
  expect(await page.locator('link[rel=icon]').getAttribute('href')).toContain(
    encodeURIComponent('>1</text>'),
  );
  await page.keyboard.press('Alt+Shift+N');
  await terminalShows(page, 'elsewhere');

  await run(page, '>end other');
  await page.getByRole('button', { name: 'End it' }).press('Enter');
  await page.getByLabel('The last screen').getByText('elsewhere').waitFor();
  await photograph(page, 'terminal-ended');
  await run(page, '>dismiss other');
  await page.getByRole('dialog').getByRole('button', { name: 'Dismiss' }).press('Enter');
  await page.getByRole('heading', { name: 'Live grid' }).waitFor();

  const loaded = await page.evaluate<{ name: string; encodedBodySize: number }[]>(
    `performance.getEntriesByType('resource').map((entry) => entry.toJSON())`,
  );
  expect(loaded.filter(({ name }) => !name.startsWith(new URL(page.url()).origin))).toEqual([]);
  expect(loaded.reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0)).toBeLessThan(400_000);
});

test('markup in a name, a title, a branch, a question or a screen stays text', async ({ rig, open }) => {
  const markup = '<img/src=x/onerror=alert(1)>';
  const workspace = await Checkout.create(rig, 'marked').workspace(`Title ${markup}`, {
    name: `w${markup}`,
    branch: `b${markup}`,
  });
  const id = await start(rig, `s${markup}`, `echo 'o${markup}'; cat`, workspace.path);
  await (await rig.bus()).call('status.report', { id, state: 'question', message: `q${markup}` });
  const page = await open();
  const shows = async (...texts: string[]) => {
    for (const text of texts)
      await page
        .getByText(text + markup)
        .first()
        .waitFor();
    expect(await page.locator('img[src^=x]').count()).toBe(0);
    expect(await accessibilityFaults(page)).toEqual([]);
  };
  await goTo(page, 'grid');
  await shows('w', 'b', 's', 'o', 'q');
  await photograph(page, 'grid');
  await goTo(page, 'inbox');
  await page.getByRole('article').waitFor();
  await shows('s', 'q');
  await photograph(page, 'inbox');
  await goTo(page, `w/${workspace.id}`);
  await terminalShows(page, `o${markup}`);
  expect(await page.title()).toBe(`(1) w${markup} · Muster`);
  await page.keyboard.press('Alt+Shift+K');
  await page
    .getByRole('option', { name: `w${markup}` })
    .first()
    .waitFor();
  await shows();
  await photograph(page, 'palette');
  await page.keyboard.press('Escape');
  await goTo(page, 'devices');
  await page.getByRole('heading', { name: 'Devices' }).waitFor();
  await shows();
  await photograph(page, 'devices');
});

test('columns are resized, moved and closed, and are there again on return', async ({ rig, open }) => {
  const workspace = await Checkout.create(rig, 'columns').workspace('Columns');
  const ids = [];
  for (const name of ['one', 'two', 'three']) ids.push(await start(rig, name, ECHO, workspace.path));
  const page = await open();
  await goTo(page, `w/${workspace.id}`);
  const order = () => page.locator('.column h2 .clip').allTextContents();
  const column = (name: string) => page.getByRole('region', { name });
  await eventually(order).toEqual(['one', 'two', 'three']);
  await column('one').getByText('ready').waitFor();

  const before = await sizeOf(rig, ids[0]);
  const { x, y } = (await column('one').boundingBox())!;
  await column('one').getByRole('separator').hover();
  await page.mouse.down();
  await page.mouse.move(x + 400, y + 200);
  await page.mouse.up();
  await column('one').getByRole('separator').press('ArrowLeft');
  await eventually(() => sizeOf(rig, ids[0])).not.toBe(before);
  await column('two').getByRole('heading').dragTo(column('one').getByRole('heading'));
  await column('three').getByLabel('Close the column').click();
  await page.getByLabel('Fold the sidebar').click();

  await page.reload();
  await eventually(order).toEqual(['two', 'one']);
  expect((await column('one').boundingBox())!.width).toBe(360);
  await page.getByLabel('Unfold the sidebar').waitFor();
  await photograph(page, 'rail');
  expect(await accessibilityFaults(page)).toEqual([]);
});

test('the write token moves with the keys, an image is saved, and a closed tab leaves', async ({
  rig,
  open,
}) => {
  const id = await start(rig, 'shared');
  const viewer = rig.viewer(['attach', 'shared'], { cols: 90, rows: 20 });
  await viewer.waitFor('ready');
  const page = await open();
  await goTo(page, `s/${id}`);
  await page.getByText('Watching at 90×20').waitFor();
  await terminalShows(page, 'ready');
  await page.keyboard.type('page\n');
  await viewer.waitFor('got page');
  await eventually(() => sizeOf(rig, id)).not.toBe('90×20');
  viewer.type('desk\r');
  await terminalShows(page, 'got desk');
  expect(await sizeOf(rig, id)).toBe('90×20');

  await page.locator('.xterm textarea').evaluate((box) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File(['pixels'], 'shot.png', { type: 'image/png' }));
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  });
  const [path] = /\/\S+\.png/.exec(await rig.waitForText(id, '.png'))!;
  expect(readFileSync(path, 'utf8')).toBe('pixels');

  const terminals = watchView(await rig.bus(), 'terminals');
  await eventually(() => terminals.records.get(id)?.viewers).toBe(2);
  await page.close();
  await eventually(() => terminals.records.get(id)?.viewers).toBe(1);
  terminals.stop();
});

test('a phone looks and types without resizing, installs, and is notified', async ({ rig, open }) => {
  const bus = await rig.bus();
  const id = await start(rig, 'desk', `echo at-the-top; seq 45; ${ECHO}`);
  const page = await open({ ...PHONE, permissions: ['notifications'] });
  await page.getByRole('link', { name: 'desk' }).tap();
  await terminalShows(page, 'ready');
  await page.getByLabel('Command', { exact: true }).fill('from the phone');
  await page.getByLabel('Send').tap();
  await terminalShows(page, 'got from the phone');
  await page.getByRole('button', { name: 'left', exact: true }).tap();
  await terminalShows(page, '^[[D');
  await page.setViewportSize({ width: 780, height: 390 });
  await page.getByText('Watching at 120×40').waitFor();
  await page.setViewportSize(PHONE.viewport);
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(await sizeOf(rig, id)).toBe('120×40');
  const devTools = await page.context().newCDPSession(page);
  const drag = async (x: number, y: number) => {
    const touch = (type, ...touchPoints) => devTools.send('Input.dispatchTouchEvent', { type, touchPoints });
    await touch('touchStart', { x: 300, y: 200 });
    for (const part of [0.3, 0.6, 1]) await touch('touchMove', { x: 300 + x * part, y: 200 + y * part });
    await touch('touchEnd');
  };
  await drag(0, 250);
  await terminalShows(page, 'at-the-top');
  await drag(-200, 0);
  await eventually(() => page.locator('.terminal-box').evaluate((box) => box.scrollLeft)).toBeGreaterThan(0);
  await page.getByText('Fit to phone').tap();
  await eventually(async () => parseInt(await sizeOf(rig, id))).toBeLessThan(60);

  const { installabilityErrors } = await devTools.send('Page.getInstallabilityErrors');
  // A test's profile is a private one.
  expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([]);

  await goTo(page, 'devices');
  await page.getByLabel('Notifications').tap();
  await page.getByText('this browser', { exact: true }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  // Playwright keeps every page in focus.
  await page.evaluate('document.hasFocus = () => false');
  await bus.call('notify.send', { title: 'Deployed', text: 'All <b>green</b>' });
  const shown = `navigator.serviceWorker.ready.then((worker) => worker.getNotifications()).then((all) => all.map(({ body }) => body))`;
  await eventually(() => page.evaluate(shown)).toEqual(['All <b>green</b>']);

  await page.getByRole('listitem').filter({ hasText: 'this browser' }).getByText('Revoke').tap();
  await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).tap();
  await page.getByText('This browser is not paired').waitFor();
  await photograph(page, 'pairing');
  await page.getByLabel('Link').fill((await bus.call('web.link', {})).url);
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Devices' }).waitFor();
});

test('when web, the bus or the host is killed, the page says so and recovers by itself', async ({
  rig,
  open,
}) => {
  const id = await start(rig, 'lasting');
  const page = await open();
  await goTo(page, `s/${id}`);
  await terminalShows(page, 'ready');
  await page.evaluate(
    `window.titles = []; new MutationObserver(() => titles.push(document.title)).observe(document.querySelector('title'), { childList: true })`,
  );
  const pids = await pidsOf(rig);
  for (const victim of ['web', 'bus', 'pty']) {
    await page.keyboard.type(`${victim} `);
    await terminalShows(page, `${victim} `);
    process.kill(pids[victim]!, 'SIGKILL');
    if (victim === 'pty') await rig.waitForSession(id, ({ hostPid }) => hostPid && hostPid !== pids.pty);
    else await eventually(() => page.evaluate('titles.splice(0).join()')).toContain('Offline');
    const renaming = { session: id, name: `after-${victim}` };
    await (await rig.bus()).call('sessions.rename', renaming, { repeatable: true, timeoutMs: PATIENCE_MS });
    await page.getByRole('link', { name: `after-${victim}` }).waitFor();
    await page.getByText('Reconnecting…').first().waitFor({ state: 'hidden' });
    await page.keyboard.type('is back\n');
    await terminalShows(page, `got ${victim} is back`);
  }
  expect(await page.title()).toBe('after-pty · Muster');

  await rig.ok('down');
  await page.getByText('This is how things stood at').waitFor();
  await photograph(page, 'stale');
  await page.getByRole('link', { name: 'Inbox' }).click();
  await rig.ok('up');
  await page.getByText('Nothing needs you').waitFor();
});
