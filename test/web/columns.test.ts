import { once } from 'node:events';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { goTo, PHONE, photograph, terminalShows } from '../rig/browser.ts';
import { PATIENCE_MS } from '../rig/changes.ts';
import { Checkout } from '../rig/checkout.ts';
import type { Rig } from '../rig/rig.ts';
import { button, look, MARKUP, sees } from './look.ts';
import { test } from './test.ts';

const LOGIN = `import { createHash } from 'node:crypto';
import { users } from './users.ts';

/** How often one address may try in a minute. */
const MAX_TRIES = 10;

export async function login(name: string, password: string): Promise<boolean> {
  const user = await users.find(name);
  if (!user) return false;
  return user.hash === createHash('sha256').update(password).digest('hex');
}
`;
const ABOUT = '\r\n\r\nIt sells things.\r\n\r\nIt is open all day.\r\n';
const FILES = { 'src/login.ts': LOGIN, 'README.md': `\uFEFF# Shop${ABOUT}`, '.gitignore': 'build\n' };

/** The notice can come and go between two of Playwright's looks. */
const WATCH_FOR_OUTAGE = `void (window.outage = new Promise((resolve) => {
  const look = () => document.body.textContent.includes('cannot be reached') && resolve();
  new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
}))`;

const soon = <T>(read: () => T) => expect.poll(read, { timeout: PATIENCE_MS });
const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const code = (page: Page, path: string) => page.getByRole('textbox', { name: path, exact: true });
const workspaceIn = (rig: Rig, project: string) =>
  Checkout.create(rig, project, FILES).workspace('Limit login attempts', { name: project });

async function typeAtEnd(page: Page, path: string, text: string) {
  await code(page, path).press('Control+End');
  await page.keyboard.type(text);
}

test('new work for the real Claude Code is read, commented on and edited, at a desk and on a phone', async ({
  rig,
  open,
  agent,
}) => {
  const model = await agent('claude');
  // What the page starts gets a login shell's variables.
  const exports = Object.entries(rig.env).map(([name, value]) => `export ${name}='${value}'`);
  rig.write(join(rig.userHome, '.profile'), exports.join('\n'));
  Checkout.create(rig, 'app', FILES);
  const desk = await open();
  await desk.getByRole('link', { name: 'New work' }).first().click();
  await button(desk, 'Add a project').waitFor();
  await look(desk, 'new-empty');
  await button(desk, 'Add a project').click();
  await desk.getByRole('textbox', { name: 'Add a project' }).fill(rig.cwd);
  await button(desk, 'Add').click();
  await desk.getByLabel('What is to be done?').fill('Limit login attempts');
  await button(desk, 'Bugfix').click();
  await desk.getByRole('combobox', { name: 'Agent' }).selectOption('claude');
  await look(desk, 'new');
  model.script({ run: 'sed -i s/10/250/ src/login.ts' }, { say: 'Raised the limit.' });
  await button(desk, 'Start').click();
  await desk.waitForURL(/#\/w\//);
  const { id, path } = (await (await rig.bus()).call('workspaces.list', {}))[0]!;
  const viewer = rig.viewer(['attach', id, '--watch']);

  const phone = await open(PHONE);
  await goTo(phone, 'inbox');
  await button(desk, 'Review').click();
  await sees(desk, 'Nothing has changed yet');
  await button(phone, 'Allow once').tap();
  await terminalShows(desk, 'Raised the limit.');
  await goTo(phone, `history/${id}`);
  await sees(phone, 'Raised the limit.');
  await photograph(phone, 'conversation');
  await goTo(phone, `w/${id}`);
  await button(phone, 'Review').tap();

  for (const [name, page] of Object.entries({ desk, phone })) {
    await rig.waitForState(id, 'done');
    model.script({ say: `Heard the ${name}.` });
    await button(page, 'Comment on removed line 5').click();
    await page.keyboard.type('Ten was fine');
    await button(page, 'Comment on added line 5').click();
    await page.keyboard.type(`Too many, says the ${name}`);
    await look(page, `review-${name}`);
    await button(page, 'Send to the agent').click();
    await viewer.waitFor(`Heard the ${name}.`);
    expect(model.lastBody).toContain(
      String.raw`Ten was fine\n\n2. src/login.ts:5\n> const MAX_TRIES = 250;\nToo many, says the ${name}`,
    );
    await page.getByText('2 comments').waitFor({ state: 'detached' });

    await button(page, 'Open in the editor').click();
    await typeAtEnd(page, 'src/login.ts', `// From the ${name}`);
    await look(page, `editor-${name}`);
    await button(page, 'Save').click();
    await soon(() => read(path, 'src/login.ts')).toMatch(new RegExp(`250[^]*// From the ${name}$`));
  }

  await rig.waitForState(id, 'done');
  model.script({ say: 'It is a comment.' });
  await sees(code(desk, 'src/login.ts'), 'From the phone');
  await code(desk, 'src/login.ts').press('Control+End');
  await desk.keyboard.press('Shift+Home');
  await button(desk, 'Ask the agent').click();
  await desk.keyboard.type('What is this?');
  await look(desk, 'editor-ask');
  await button(desk, 'Send to the agent').click();
  await viewer.waitFor('It is a comment.');
  expect(model.lastBody).toContain(
    'About src/login.ts:12:\\n\\n```\\n// From the desk// From the phone\\n```\\n\\nWhat is this?',
  );

  await rig.waitForState(id, 'done');
  model.script({ say: 'Started from the train.' });
  await goTo(phone, 'new');
  await phone.getByLabel('What is to be done?').fill('Log the refusals');
  await phone.getByRole('combobox', { name: 'Agent' }).selectOption('claude');
  await photograph(phone, 'new-phone');
  await button(phone, 'Start').tap();
  await terminalShows(phone, 'Started from the train.');
});

test('a review follows the worktree, keeps markup as text, and draws only what is near of 500 files', async ({
  rig,
  open,
}) => {
  const { id, tree } = await workspaceIn(rig, 'shop');
  const page = await open();
  await goTo(page, `w/${id}`);
  await button(page, 'Review').click();
  await sees(page, 'Nothing has changed yet');
  await look(page, 'review-empty');

  const changed = LOGIN.replace('if (!user)', 'if (!user || user.isLocked\u202E)');
  tree.commit({ 'src/login.ts': changed, 'package-lock.json': '{}\n' }, `Refuse locked accounts ${MARKUP}`);
  tree.write({ [`${MARKUP}.html`]: `${MARKUP}\n`, 'src/run.ts': 'eval(input);\n' });
  await sees(page, '⟨U+202E⟩');
  await sees(page.locator('.diff'), MARKUP);
  await button(page, 'Comment on line 8').press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await page.keyboard.type('Say why');
  await page.locator('.tok-keyword').first().waitFor();
  await look(page, 'review');

  tree.write({ 'src/login.ts': `// Moved down\n${changed}` });
  await sees(page, 'Moved down');
  await page.reload();
  await page.getByRole('group', { name: 'src/login.ts' }).scrollIntoViewIfNeeded();
  expect(await page.locator('[data-line="10"] + .comment textarea').inputValue()).toBe('Say why');

  tree.write(Object.fromEntries(Array.from({ length: 500 }, (_, at) => [`zoo/${at}.ts`, LOGIN])));
  await page.locator('[aria-label="zoo/499.ts"]').waitFor();
  expect(await page.locator('.diff').count()).toBeLessThan(20);
  await page.locator('[aria-label="zoo/499.ts"]').scrollIntoViewIfNeeded();
  await page.locator('[aria-label="zoo/499.ts"] .diff').waitFor();
});

test("an unsaved edit outlives web, the bus and a reload, holds off clean-up, and never replaces an agent's change", async ({
  rig,
  open,
}) => {
  const { id, path, tree } = await workspaceIn(rig, 'store');
  const bus = await rig.bus();
  const page = await open();
  await goTo(page, `w/${id}`);
  await button(page, 'Editor').click();
  await button(page, 'README.md').waitFor();
  await look(page, 'editor-empty');
  await button(page, 'README.md').click();
  await typeAtEnd(page, 'README.md', 'Before');

  for (const service of ['web', 'bus']) {
    const { pid } = (await bus.call('supervisor.list', {}, { repeatable: true })).find(
      ({ name }) => name === service,
    )!;
    await page.evaluate(WATCH_FOR_OUTAGE);
    await page.keyboard.type(` ${service}`);
    process.kill(pid!, 'SIGKILL');
    await page.evaluate('outage');
    await page.keyboard.type(' died');
    await page.getByText('cannot be reached').waitFor({ state: 'detached' });
  }
  expect(await code(page, 'README.md').textContent()).toContain('Before web died bus died');
  await page.keyboard.type(' and more');
  await page.reload();
  expect(await code(page, 'README.md').textContent()).toContain('Before web died bus died and more');
  const reasons = async () =>
    (await bus.call('workspaces.survey', { workspace: id }, { repeatable: true }))[0]!.reasons.join();
  await soon(reasons).toContain('README.md');

  tree.write({ 'README.md': `\uFEFF# The shop${ABOUT}` });
  await code(page, 'README.md').press('Control+s');
  await sees(page, 'This file has changed on disk');
  expect(read(path, 'README.md')).toBe(`\uFEFF# The shop${ABOUT}`);
  await look(page, 'editor-conflict');
  await button(page, 'Theirs').first().click();
  await typeAtEnd(page, 'README.md', '\nMerged');
  await button(page, 'Save as shown').click();
  await soon(() => read(path, 'README.md')).toBe(
    `\uFEFF# The shop${ABOUT}Before web died bus died and more\r\nMerged`,
  );
});

test('muster open shows code and a screenshot without taking the keyboard, and nothing outside the workspace', async ({
  rig,
  open,
}) => {
  const { id, path, tree } = await workspaceIn(rig, 'site');
  const bus = await rig.bus();
  await rig.launch('--cwd', path, '--', 'sh', '-c', 'echo ready; cat');
  const page = await open();
  await goTo(page, `w/${id}`);
  await terminalShows(page, 'ready');
  await page.locator('.xterm').click();

  expect(await tree.muster('open', 'src/login.ts:8')).toMatchObject({ exitCode: 0 });
  await sees(page.locator('.cm-activeLine'), 'users.find');
  await page.keyboard.type('still here');
  await terminalShows(page, 'still here');

  await button(page, 'Show the files').click();
  tree.write({ 'build/out.js': 'MAX_TRIES' });
  await page.getByLabel('Search files').fill('max_tries');
  await sees(page.getByRole('group', { name: 'Files' }), 'MAX_TRIES = 10');
  await look(page, 'editor-search');
  const search = (text: string) => bus.call('workspaces.search', { workspace: id, text });
  expect(await search('max_tries')).toMatchObject({
    paths: [],
    matches: [{ path: 'src/login.ts', line: 5 }],
  });
  expect(await search('SRC log')).toEqual({ paths: ['src/login.ts'], matches: [], truncated: false });

  await page.getByLabel('Search files').fill('');
  writeFileSync(
    join(path, 'shot.png'),
    await page.screenshot({ clip: { x: 0, y: 0, width: 400, height: 260 } }),
  );
  await bus.call('workspaces.show', { path: join(path, 'shot.png') });
  await page.getByRole('img', { name: 'shot.png' }).waitFor();
  await soon(() => page.evaluate(`document.querySelector('img[alt="shot.png"]').naturalWidth`)).toBe(400);
  await photograph(page, 'editor-image');

  symlinkSync(join(rig.userHome, '.gitconfig'), join(path, 'link'));
  expect(await tree.muster('open', 'link')).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('outside the workspace'),
  });
  expect((await search('example.invalid')).matches).toEqual([]);
  await page.getByRole('button', { name: /^link/ }).click();
  await sees(page, 'link leads outside the workspace');
});

test("a preview finds the workspace's dev server, which can neither read the page nor lead it away", async ({
  rig,
  open,
  onTestFinished,
}) => {
  const { id, ports } = await workspaceIn(rig, 'blog');
  const page = await open();
  await goTo(page, `w/${id}`);
  await button(page, 'Preview').click();
  await sees(page, 'No dev server is running');
  await look(page, 'preview-empty');

  const server = createServer((_, response) =>
    response
      .setHeader('Content-Type', 'text/html')
      .end('<title>Blog</title><h1>Hello from the dev server</h1>'),
  );
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server.listen(ports!.last, '127.0.0.1'), 'listening');
  await button(page, 'Look again').click();
  const heading = page.frameLocator('iframe').getByRole('heading');
  await heading.click();
  await photograph(page, 'preview');
  const frame = page.frames()[1]!;
  await expect(frame.evaluate('top.localStorage.length')).rejects.toThrow('SecurityError');
  await expect(frame.evaluate('top.location.href = location.href')).rejects.toThrow('SecurityError');

  await page.getByLabel('Address').fill(new URL(page.url()).port);
  await page.keyboard.press('Enter');
  await sees(page, "other than Muster's own");
});
