/** `muster new`, and the records of workspaces and projects, on real repositories. */
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Checkout } from '../rig/checkout.ts';
import { Rig } from '../rig/rig.ts';

const rig = new Rig();
afterAll(() => rig.close());

// An agent that shows what it was started with.
rig.program(
  'scribe',
  'echo "in $PWD at $PORT-$MUSTER_PORT_LAST"; cat ready 2>/dev/null; echo "$1"; exec cat',
);
rig.write(rig.home.agents, '[scribe]\nprompt = ["{prompt}"]\n');

const call = async (name, input) => (await rig.bus()).call(name, input, { timeoutMs: 60_000 });
const read = (...path) => readFileSync(join(...path), 'utf8');
const SCRIBE = { start: { agent: 'scribe' } };

test('new starts an agent beside the main checkout, on the fetched base, with its own ports', async () => {
  const app = Checkout.create(rig, 'shop', { '.gitignore': '.env*\n', '.worktreeinclude': '.env\n' });
  app.write({ '.env': 'KEY=1\n', '.env.production': 'KEY=2\n' });
  const origin = app.publish();
  const latest = origin.git('commit-tree', 'main^{tree}', '-p', 'main', '-m', 'Newer');
  origin.git('update-ref', 'refs/heads/main', latest);

  const { stdout: id } = await app.muster('new', '-d', 'Fix the flaky login test', '--agent', 'scribe');
  const [made] = await rig.json('workspace', 'list');
  const path = `${app.path}.fix-flaky-login-test`;
  expect(made).toMatchObject({ id, name: 'flaky-login-test', path, branch: 'fix/flaky-login-test' });
  expect(made).toMatchObject({ head: latest, base: 'main', sessions: [id] });
  expect(await rig.waitForText(id, 'handover')).toContain(`in ${path} at 20000-20009`);
  expect(readdirSync(path).filter((name) => name.startsWith('.env'))).toEqual(['.env']);
  expect(new Checkout(rig, path).git('status', '--short', '--branch')).toBe('## fix/flaky-login-test');
  expect(app.git('status', '--short')).toBe('');

  const twin = await app.workspace('Fix the flaky login test');
  expect(twin).toMatchObject({ branch: 'fix/flaky-login-test-2', ports: { first: 20_010 } });

  // A session belongs to the folder that it starts in, whatever workspace its caller is in.
  const env = { ...rig.env, PORT: '20000', MUSTER_PORT: '20000', MUSTER_PORT_LAST: '20009' };
  const program = { kind: 'agent', agent: 'scribe' };
  const inside = await call('sessions.launch', { program, caller: { cwd: twin.path, env } });
  const outside = await call('sessions.launch', { program, caller: { cwd: rig.cwd, env } });
  await rig.waitForText(inside.id, 'at 20010-20019');
  await rig.waitForText(outside.id, /at -$/m);
  expect((await call('workspaces.find', { workspace: twin.id })).sessions).toEqual([inside.id]);
});

test("a project's base and subfolder are honoured, and a remote's branch can be opened", async () => {
  const app = Checkout.create(rig, 'mono', { 'packages/api/a.txt': 'a\n' });
  app.git('switch', '-c', 'develop');
  const develop = app.commit({ 'b.txt': 'b\n' });
  app.git('switch', 'main');
  const origin = app.publish();
  await app.muster('project', 'set', '--base', 'develop', '--subfolder', 'packages/api');
  const made = await app.workspace('Add limits');
  expect(made).toMatchObject({ head: develop, base: 'develop', cwd: join(made.path, 'packages/api') });

  const theirs = origin.git('commit-tree', 'main^{tree}', '-p', 'main', '-m', 'Theirs');
  origin.git('update-ref', 'refs/heads/team/search', theirs);
  const opened = await app.workspace('Review it', { branch: 'team/search' });
  expect(opened.head).toBe(theirs);
  expect(opened.tree.git('rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/team/search');
});

test('a remote that wants a password is never answered, and work starts from what is known', async () => {
  const app = Checkout.create(rig, 'locked-out');
  app.publish();
  app.git('remote', 'set-url', 'origin', 'example.invalid:app');
  const ssh = rig.program('asks', 'read password </dev/tty || echo "no terminal" >&2; exit 255');
  const env = { GIT_SSH_COMMAND: ssh, GIT_SSH_VARIANT: 'ssh' };
  const viewer = rig.viewer(['new', 'Work offline', '--no-agent'], { cwd: app.path, env, cols: 200 });
  await viewer.waitFor('Could not fetch from origin');
  await viewer.waitFor('is on feat/work-offline');
});

test('a hook that leaves a program running does not hold new up', async () => {
  const app = Checkout.create(rig, 'hooked');
  rig.write(join(app.path, '.git/hooks/post-checkout'), '#!/bin/sh\nsleep 1000 &\n', 0o755);
  expect((await app.workspace('Index tags')).branch).toBe('feat/index-tags');
});

test('work outlives its base and its folder, and a base that was mistyped is an error', async () => {
  const app = Checkout.create(rig, 'stacked');
  app.git('branch', 'below');
  const { id, tree } = await app.workspace('Above', { base: 'below' });
  tree.commit({ 'b.txt': 'b\n' });
  app.git('branch', '-d', 'below');
  const found = await call('workspaces.find', { workspace: id, fresh: true });
  expect(found).toMatchObject({ base: 'main', commits: 1 });
  expect(await tree.muster('workspace', 'diff', '--base', 'mian')).toMatchObject({ exitCode: 1 });

  rmSync(tree.path, { recursive: true });
  const reopen = () => call('workspaces.archive', { workspace: id, archived: false });
  await expect(reopen()).rejects.toThrow('git worktree prune');
  app.git('worktree', 'prune');
  await reopen();
  expect(read(tree.path, 'b.txt')).toBe('b\n');
});

test.for(['with space é', '[a]', '-dash'])('a repository, a file and a branch named %s work', async (odd) => {
  const app = Checkout.create(rig, odd, { '.gitignore': '*.env\n', [`${odd}.txt`]: '1\n', 'a.txt': '1\n' });
  const branch = odd.replace(/[ [\]]/g, '_');
  const { tree, id } = await app.workspace('Odd names', { branch });
  expect(tree.git('symbolic-ref', 'HEAD')).toBe(`refs/heads/${branch}`);
  tree.write({ [`${odd}.txt`]: '2\n', [`${odd}.env`]: 'secret\n' });
  const { files, patch } = await call('git.diff', { path: tree.path, patch: true });
  expect(files).toMatchObject([{ path: `${odd}.txt`, added: 1, removed: 1 }]);
  expect(patch).toContain(`b/${odd}.txt`);

  tree.git('restore', '.');
  expect(await app.muster('clean', id, '--yes')).toMatchObject({ exitCode: 0 });
  const trashed = join(rig.userHome, '.local/share/Trash/files', `${basename(tree.path)} leftovers`);
  if (process.platform === 'linux') expect(read(trashed, `${odd}.env`)).toBe('secret\n');
  expect(app.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  expect(read(app.path, 'a.txt')).toBe('1\n');
});

test('a failure at any step leaves no folder, branch or record', async () => {
  const app = Checkout.create(rig, 'failing/app');
  const attempts = [
    [{ branch: 'a b' }, /Git does not allow/],
    [{ branch: 'main' }, /is checked out in/],
    [{ base: 'nowhere' }, /no branch "nowhere"/],
    [{ template: 'bugfux' }, /Did you mean "bugfix"/],
    [{ start: { agent: 'codex' } }, /Codex is not installed/],
    [SCRIBE, /scribe is not installed/, `rm ${join(rig.root, 'bin/scribe')}`],
    [{}, /the hook says no/, 'echo the hook says no >&2; exit 1'],
  ];
  const scribe = read(rig.root, 'bin/scribe');
  for (const [request, cause, hook = ''] of attempts) {
    rig.write(join(app.path, '.git/hooks/post-checkout'), `#!/bin/sh\n${hook}\n`, 0o755);
    await expect(app.workspace('Doomed', request)).rejects.toThrow(cause);
    rig.write(join(rig.root, 'bin/scribe'), scribe, 0o755);
    expect(readdirSync(join(rig.root, 'failing'))).toEqual(['app']);
    expect(app.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
    expect(app.git('worktree', 'list').split('\n')).toHaveLength(1);
    expect((await call('workspaces.projects', {})).map(({ path }) => path)).not.toContain(app.path);
  }
});

test('an included file keeps its mode, and a link on the branch cannot lead it out of the worktree', async () => {
  const app = Checkout.create(rig, 'includes', { '.gitignore': 'key\n' });
  app.git('switch', '-c', 'linked');
  symlinkSync(rig.cwd, join(app.path, 'config'));
  app.git('add', 'config');
  app.git('commit', '-m', 'Link');
  app.git('switch', 'main');
  app.write({
    '.worktreeinclude': '\uFEFF# Secrets\r\n\r\n/key \r\nconfig/\r\n',
    key: 'k',
    'config/key': 'k',
  });
  chmodSync(join(app.path, 'key'), 0o600);
  const { path } = await app.workspace('Linked', { branch: 'linked' });
  expect(statSync(join(path, 'key')).mode & 0o777).toBe(0o600);
  expect(existsSync(join(rig.cwd, 'key'))).toBe(false);

  app.write({ '.worktreeinclude': 'kye\n' });
  expect((await app.workspace('Typo')).warnings).toEqual([expect.stringContaining('matches no')]);
});

test("a repository's set-up runs before the agent, and only as the text that was approved", async () => {
  const app = Checkout.create(rig, 'scripted', { '.muster/setup.sh': 'echo "was set up" | tee ready\n' });
  const first = await app.workspace('One', SCRIBE);
  expect(first.warnings).toEqual([expect.stringContaining('not approved')]);
  expect(existsSync(join(first.path, 'ready'))).toBe(false);

  const viewer = rig.viewer(['new', '-d', 'Two', '--agent', 'scribe'], { cwd: app.path });
  await viewer.waitFor(/tee ready.*\[y\/N\]/s);
  viewer.type('y\r');
  await viewer.waitForExit();
  await rig.waitForText('two', 'was set up');
  await rig.waitForText('two-setup', 'was set up');

  app.commit({ '.muster/setup.sh': 'echo changed > ready\n' });
  expect(existsSync(join((await app.workspace('Three')).path, 'ready'))).toBe(false);

  await call('workspaces.configure', { project: app.path, setup: 'echo no lockfile; exit 7' });
  const failed = await app.muster('new', '-d', 'Four', '--agent', 'scribe');
  expect(failed).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Set-up failed with 7') });
  const four = await call('workspaces.find', { workspace: 'four' });
  expect(four).toMatchObject({ phase: 'blocked', sessions: { length: 1 } });
});

test("memory searches the brief, instructions and Claude's own files, from a worktree too", async () => {
  const app = Checkout.create(rig, 'known', {
    'CLAUDE.md': 'Use the test DATABASE.\n',
    'AGENTS.md': 'Tabs.\n',
  });
  const folder = join(rig.userHome, '.claude/projects', app.path.replace(/\W/g, '-'), 'memory');
  rig.write(join(folder, 'db.md'), '# Notes\r\nThe database for a test is on port 5433.\r\n');
  await call('workspaces.configure', { project: app.path, brief: 'Never drop the test database.' });
  const { tree, session } = await app.workspace('Remember', SCRIBE);
  await rig.waitForText(session.id, 'Never drop the test database.');

  const { stdout } = await tree.muster('project', 'memory', 'test database', '--json');
  expect(JSON.parse(stdout)).toMatchObject([
    { source: 'brief' },
    { source: 'instructions', path: join(tree.path, 'CLAUDE.md') },
    { source: 'memory', lines: [{ number: 2, text: 'The database for a test is on port 5433.' }] },
  ]);
});

test('a workspace is opened, described, archived, reopened and forgotten, and its folder stays', async () => {
  const app = Checkout.create(rig, 'manual');
  const tree = new Checkout(rig, join(rig.root, 'by-hand'));
  app.git('worktree', 'add', tree.path);
  await tree.muster('workspace', 'open');
  const show = () => call('workspaces.find', { workspace: tree.path, fresh: true });
  expect(await show()).toMatchObject({ name: 'by-hand', phase: 'idle', project: { name: 'manual' } });

  tree.write({ 'new.txt': '1\n2\n' });
  expect(await show()).toMatchObject({ phase: 'review', diff: { files: 1, added: 2 } });
  await tree.muster('workspace', 'set', '--blocker', 'Needs a key', '--next', 'Ask');
  await tree.muster('workspace', 'note', 'A race \x1b[2J', '--tags', 'Bug,later');
  await rig.ok('workspace', 'rename', 'by-hand', 'finder');
  const text = await rig.ok('workspace', 'show', 'fin');
  expect(text).toMatch(/finder +blocked.*Ask.*Needs a key.*A race.*#bug #later/s);
  expect(text).not.toContain('\x1b');
  expect((await call('workspaces.update', { workspace: 'finder', phase: 'done' })).phase).toBe('done');

  const listed = async () => (await call('workspaces.list', {})).some(({ name }) => name === 'finder');
  await rig.ok('workspace', 'archive', 'finder');
  expect(await listed()).toBe(false);
  await rig.ok('workspace', 'reopen', 'finder');
  expect(await listed()).toBe(true);
  await rig.ok('workspace', 'remove', 'finder');
  expect(await listed()).toBe(false);
  expect(read(tree.path, 'new.txt')).toBe('1\n2\n');
});

test('a restart and a resume leave modified and untracked files alone, and keep notes and ports', async () => {
  const { tree, id, ports } = await Checkout.create(rig, 'restarted').workspace('Survive', SCRIBE);
  tree.write({ 'a.txt': 'modified\n', 'b.txt': 'untracked\n' });
  await call('workspaces.note', { workspace: id, text: 'Still here' });
  await rig.ok('down', '--all');

  await rig.ok('resume', id, '--fresh');
  await rig.waitForText(id, `at ${ports.first}-`);
  expect([read(tree.path, 'a.txt'), read(tree.path, 'b.txt')]).toEqual(['modified\n', 'untracked\n']);
  expect((await call('workspaces.find', { workspace: id })).notes).toMatchObject([{ text: 'Still here' }]);
});
