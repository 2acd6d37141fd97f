import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Scene } from '../github/support.ts';
import { goTo, photograph } from '../rig/browser.ts';
import { Checkout } from '../rig/checkout.ts';
import { TOKEN } from '../rig/github/server.ts';
import { addScriptAgents, configure, tasksOf } from '../tasks/support.ts';
import { button, look, MARKUP, sees } from './look.ts';
import { test } from './test.ts';

const EMPTY = {
  start: '0 of 5 done',
  search: 'Find it, wherever it was',
  activity: 'Nothing has happened yet',
  history: 'No session has ended yet',
  memory: 'There is no project yet',
  clean: 'There is nothing to clean',
  tasks: 'No task in this period',
  grid: 'Nothing is running',
};

test('each view says what it is for while it is empty', async ({ open }) => {
  const page = await open();
  for (const [view, words] of Object.entries(EMPTY)) {
    await goTo(page, view);
    await sees(page, words);
    await (view === 'start' ? look : photograph)(page, `${view}-empty`);
  }
});

test('notes, memory, search, activity, history and clean-up act on the real services', async ({
  rig,
  open,
}) => {
  const app = Checkout.create(rig, 'app', {
    'AGENTS.md': `Run the retry tests first ${MARKUP}\n`,
    'src/retry.ts': 'export const RETRY_MS = 500;\n',
  });
  const { id, path } = await app.workspace('Fix the flaky checkout');
  (await app.workspace('Try a new cache')).tree.commit({ 'cache.ts': 'cache\n' });
  const bus = await rig.bus();
  const command = ['sh', '-c', 'echo "Retry 3 of 5 failed $0"', MARKUP];
  await bus.call('sessions.launch', {
    program: { kind: 'command', command },
    name: 'build',
    cwd: rig.userHome,
    caller: { cwd: rig.userHome, env: rig.env },
  });
  await bus.call('notify.send', { title: 'Deployed to staging', text: MARKUP });
  await rig.waitForState('build', 'exited');
  const page = await open();

  await goTo(page, `w/${id}`);
  await button(page, 'Notes').click();
  await page.getByLabel('Next').fill('Ask the payments team');
  await page.getByLabel('New note').fill(`The retry hides a race ${MARKUP} #cause`);
  await button(page, 'Add').click();
  await sees(page.locator('.note'), '#cause');
  await look(page, 'notes');
  expect(await bus.call('workspaces.find', { workspace: id })).toMatchObject({
    next: 'Ask the payments team',
    notes: [{ tags: ['cause'] }],
  });

  await goTo(page, 'memory');
  await page.getByLabel('Brief').fill('Never touch the payment provider.');
  await button(page, 'Save').click();
  await sees(page.getByRole('listitem'), 'Never touch');
  await look(page, 'memory');

  await page.keyboard.press('Control+k');
  await page.keyboard.type('retry');
  await page.getByRole('option', { name: 'Search everywhere' }).click();
  for (const found of ['3 of 5 failed', 'hides a race', 'src/retry.ts:1']) await sees(page, found);
  await look(page, 'search');
  await page.getByRole('button', { name: 'src/retry.ts:1' }).first().click();
  await page.getByRole('textbox', { name: 'src/retry.ts' }).waitFor();
  await goTo(page, 'search/nowhere');
  await sees(page, 'Nothing has that');

  await goTo(page, 'activity');
  await sees(page, 'Deployed to staging');
  await look(page, 'activity');
  await button(page, 'Mark all read').click();
  await page.getByRole('img', { name: 'unread' }).first().waitFor({ state: 'detached' });

  await goTo(page, 'history');
  await button(page, 'Run again').waitFor();
  await look(page, 'history');
  await button(page, 'Run again').click();
  await page.waitForURL(/#\/s\//);

  await goTo(page, 'clean');
  await sees(page, 'Stays');
  expect(await button(page, 'Remove').count()).toBe(0);
  await photograph(page, 'clean');
  await goTo(page, `clean/${id}`);
  await sees(page, 'Can go');
  await look(page, 'clean-one');
  await button(page, 'Remove').click();
  await button(page.getByRole('dialog'), 'Remove').click();
  await sees(page, /^Removed/);
  expect(existsSync(path)).toBe(false);
});

test('a setting is changed, refused with its reason, and put back', async ({ rig, open }) => {
  const page = await open();
  const value = async (name: string) =>
    (await (await rig.bus()).call('web.settings', {})).find((each) => each.name === name)?.value;
  await goTo(page, 'settings');
  const prefix = page.getByLabel('attach.prefix');
  await prefix.fill('nonsense');
  await prefix.press('Enter');
  await sees(page, 'must be a control key');
  await page.getByLabel('awake.agents').click();
  await button(page, 'Back to true').waitFor();
  await look(page, 'settings');
  await prefix.fill('C-a');
  await prefix.press('Enter');
  await button(page, 'Back to ctrl-\\').waitFor();
  expect([await value('attach.prefix'), await value('awake.agents')]).toEqual(['ctrl-a', false]);
  await button(page, 'Back to true').click();
  await button(page, 'Back to true').waitFor({ state: 'detached' });
  expect(await value('awake.agents')).toBe(true);
});

test("the dashboard follows a task's log, stops it, filters, and applies another's work", async ({
  rig,
  open,
}) => {
  const shop = Checkout.create(rig, 'shop');
  addScriptAgents(rig);
  const tasks = await tasksOf(rig);
  const request = { target: 'counted', cwd: shop.path };
  const [done] = await Promise.all([
    tasks.run(`# Write the release notes\nspend 42000; echo Notes > NOTES.md; say '${MARKUP}'`, request),
    tasks.start("# Port the tests\nspend 9000; say 'Reading the tests'; exec tail -f /dev/null", request),
  ]);
  const page = await open();
  await goTo(page, 'tasks');
  await sees(page, 'Reading the tests');
  await page.getByRole('img', { name: /^shop: counted \d+k/ }).waitFor();
  await look(page, 'tasks');
  await page.getByLabel('Every outcome').selectOption('done');
  await page.getByRole('row', { name: 'Port the tests' }).waitFor({ state: 'detached' });

  await page.getByRole('link', { name: 'Port the tests' }).click();
  await sees(page.getByRole('log', { name: 'Steps' }), 'Reading the tests');
  await button(page, 'Stop').click();
  await button(page, 'Stop it').click();
  await sees(page, /^cancelled$/);

  await goTo(page, `tasks/${done.id}`);
  await button(page, 'Show the diff').click();
  await sees(page, '+Notes');
  await look(page, 'task');
  await button(page, 'Apply').click();
  await button(page.getByRole('dialog'), 'Apply').click();
  await sees(page, 'The work is applied.');
  expect(existsSync(join(shop.path, 'NOTES.md'))).toBe(true);
});

test('a review is explained once the user has seen what goes where', async ({ rig, open }) => {
  const { id, tree } = await Checkout.create(rig, 'auth').workspace('Check the password');
  tree.commit({ 'login.ts': 'return true;\n' }, 'Check the password');
  const answer = {
    overview: `It adds a login ${MARKUP}`,
    files: [{ path: 'login.ts', summary: 'Lets anyone in.' }],
    claims: [{ claim: 'Check the password', problem: 'Nothing is checked.' }],
  };
  rig.program('plain-agent', `echo '${JSON.stringify(answer)}'`);
  rig.write(rig.home.agents, '[plain]\ncommand = "plain-agent"\nheadless = {}');
  configure(rig);
  const page = await open();
  await goTo(page, `w/${id}`);
  await button(page, 'Review').click();
  await button(page, 'Explain').click();
  await sees(page.getByRole('dialog'), 'the changes in 1 file');
  await button(page, 'Send it').click();
  await sees(page, 'Nothing is checked.');
  tree.write({ 'login.ts': 'return false;\n' });
  await sees(page, 'the branch has changed since');
  await look(page, 'review-explained');
});

test('new work runs an approved set-up script, and its review asks GitHub nothing as files change', async ({
  rig,
  open,
  onTestFinished,
}) => {
  const scene = await Scene.open(rig);
  onTestFinished(() => scene.github.close());
  const { url } = await scene.hosted('acme/site');
  const site = new Checkout(rig, await scene.checkout(join(rig.root, 'site'), url));
  site.commit({ '.muster/setup.sh': 'echo Was set up > ready.txt\n' });
  site.git('push');
  const bus = await rig.bus();
  await bus.call('workspaces.configure', { project: site.path });
  const page = await open();
  await goTo(page, 'new');
  await page.getByRole('combobox', { name: 'Project' }).selectOption({ label: 'site' });
  await page.getByRole('combobox', { name: 'Agent' }).selectOption({ label: 'None, only the workspace' });
  await page.getByLabel('What is to be done?').fill('Add a sitemap');
  await page.getByLabel('Run it, now and until it changes').check();
  await photograph(page, 'new-setup');
  await button(page, 'Start').click();
  await button(page, 'Review').click();
  await sees(page.locator('.diff'), 'Was set up');

  const { id, path } = await bus.call('workspaces.find', { workspace: page.url().split('/').at(-1)! });
  const tree = new Checkout(rig, path);
  tree.commit({ 'sitemap.xml': '<urlset/>\n' });
  expect(await rig.musterWith({ env: { GH_TOKEN: TOKEN } }, 'pr', 'create', id)).toMatchObject({
    exitCode: 0,
  });
  await sees(page.locator('.review-story'), /^#\d+ /);
  const before = scene.github.requests.length;
  for (const text of ['One edit', 'Another edit', 'A third edit']) {
    tree.write({ 'sitemap.xml': text });
    await sees(page.locator('.diff'), text);
  }
  // The service's own look at the new pull request may fall in this time.
  expect(scene.github.requests.length - before).toBeLessThan(3);
});
