import { readdirSync, readFileSync, statSync, symlinkSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Checkout } from '../rig/checkout.ts';
import { test } from '../rig/test.ts';

const contents = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => [path, readFileSync(join(folder, path), 'base64')]);

test('review shows a branch down to its untracked files, and writes nothing', async ({ rig }) => {
  const files = {
    'old.txt': 'kept\n',
    'src/login.ts': 'one\n',
    'src/tidy.ts': 'f(a,  b)\n',
    link: 'a file\n',
  };
  const app = Checkout.create(rig, 'app', files);
  const { tree } = await app.workspace('Fix the login\n\nIt fails \x1b[2Jon Mondays.');
  app.commit({ 'later.txt': 'The base has moved on.\n' });
  tree.git('mv', 'old.txt', 'new.txt');
  tree.git('commit', '-qm', 'Rename the notes');
  tree.commit({ 'src/login.ts': 'one\nif (admin) \u202E{\n', 'yarn.lock': 'x\n' }, 'Check \u200Badmins');
  unlinkSync(join(tree.path, 'link'));
  symlinkSync('a.txt', join(tree.path, 'link'));
  const odd = 'é "a"\n\x07[b].md';
  tree.write({
    'test/login.test.ts': 'check()\n',
    'src/tidy.ts': '  f(a, b)\n',
    [odd]: 'diff --git a/x b/x\n',
  });
  const before = contents(join(app.path, '.git'));

  const { stdout, exitCode } = await tree.muster('review', '--diff');
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^fix\/login → main +2 commits, 7 files/);
  expect(stdout).toContain('It fails ⟨U+001B⟩[2Jon Mondays.');
  expect(stdout).toContain('Check ⟨U+200B⟩admins');
  expect(stdout).toMatch(/security +invisible characters +src\/login.ts:2 +if \(admin\) ⟨U\+202E⟩\{/);
  expect(stdout).toMatch(/M login\.ts .*\n +A ↳ test\/login\.test\.ts/);
  expect(stdout).toMatch(/Folded\n.*old\.txt → new\.txt.*only renamed\n.*tidy\.ts.*whitespace\n.*yarn\.lock/);
  expect(stdout).not.toMatch(/later\.txt|[^\P{C}\n]/u);

  const { groups } = await rig.json('review', 'fix/login', '--diff');
  const hunks = Object.fromEntries(
    groups.flatMap((group) => group.files).map((file) => [file.path, file.hunks]),
  );
  expect(hunks[odd]).toBe('@@ -0,0 +1 @@\n+diff --git a/x b/x');
  expect(hunks.link).toMatch(/-a file\n.*\+a\.txt/s);
  expect(contents(join(app.path, '.git'))).toEqual(before);

  const outside = await rig.musterWith({ cwd: rig.userHome }, 'review');
  expect(outside).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('git') });
});

test('a pass that Claude Code finishes earns a badge, which the next commit makes stale', async ({
  rig,
  agent,
}) => {
  const model = await agent('claude');
  for (const name of ['premortem', 'audit'])
    rig.write(join(rig.userHome, `.claude/commands/${name}.md`), 'Look for faults.');
  await rig.ok('config', 'set', 'review.passes', '/Premortem, audit');
  const app = Checkout.create(rig);
  await rig.ok('workspace', 'open', '.');
  const badges = async () => (await rig.json('review')).badges;

  model.script({ hold: 'So far\n\n' }, { say: 'No faults.' });
  const id = await rig.launch('claude', '/audit');
  await rig.waitForText(id, 'So far');
  await rig.ok('keys', id, 'escape');
  await rig.waitForState(id, 'interrupted');
  await rig.ok('send', id, '/premortem the cache');
  await rig.waitForState(id, 'done');
  await expect.poll(badges, { timeout: 30_000 }).toEqual([{ pass: 'premortem', state: 'current' }]);

  app.commit({ 'b.txt': 'b\n' });
  expect(await rig.ok('review')).toContain('premortem stale');
});
