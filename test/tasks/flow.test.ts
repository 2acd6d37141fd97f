import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Checkout } from '../rig/checkout.ts';
import type { Rig } from '../rig/rig.ts';
import { test } from '../rig/shared.ts';
import { addScriptAgents, configure, tasksOf, treeOf } from './support.ts';

async function scene(rig: Rig, name: string, files?: Record<string, string>) {
  addScriptAgents(rig);
  const checkout = Checkout.create(rig, name, files);
  const tasks = await tasksOf(rig);
  const run = (prompt: string, more = {}) => tasks.run(prompt, { cwd: checkout.path, ...more });
  return { checkout, tasks, run, read: (path: string) => readFileSync(join(checkout.path, path), 'utf8') };
}

test('a task starts from uncommitted work, comes back as a patch, and touches nothing until it is applied', async ({
  rig,
}) => {
  const { checkout, read } = await scene(rig, '-my [a] café', {
    'a.txt': 'a\n',
    'gone.txt': 'x\n',
    '.gitignore': '.env\n',
  });
  checkout.write({ 'a.txt': 'staged\n' });
  checkout.git('add', 'a.txt');
  checkout.write({ 'a.txt': 'edited\n', 'new.txt': 'new\n', '.env': 'SECRET=1\n' });
  const before = [checkout.git('status', '--porcelain'), read('.git/index'), read('.git/HEAD')];

  const script = String.raw`cat a.txt new.txt; ls -A; git status --short; echo "$@"
echo task >> a.txt; rm gone.txt; printf '\0\377' > '[b] é.bin'`;
  const { stdout, stderr, exitCode } = await checkout.muster(
    'delegate',
    'Script',
    script,
    '-m',
    'big',
    '--',
    '--effort=low',
  );
  expect({ stdout, exitCode }).toEqual({
    stdout: 'edited\nnew\n.git\n.gitignore\na.txt\ngone.txt\nnew.txt\n--model big --effort low',
    exitCode: 0,
  });
  expect(stderr).toMatch(
    /0:\d\d says: edited[^]*done · script · big · -my \[a\] café · \d+s · 0 tokens\n3 files \+1 -1/,
  );
  expect([checkout.git('status', '--porcelain'), read('.git/index'), read('.git/HEAD')]).toEqual(before);

  const [{ id }] = await rig.json('task', 'list', '--open');
  expect(await rig.ok('task', 'diff', id.slice(0, 4))).toContain(' edited\n+task');
  expect(await rig.ok('task', 'show', id)).toMatch(/Answer\n +edited[^]*deleted +gone\.txt/);
  await rig.ok('task', 'apply', id);
  expect([read('a.txt'), existsSync(join(checkout.path, 'gone.txt')), read('.git/index')]).toEqual([
    'edited\ntask\n',
    false,
    before[1],
  ]);
  expect([...readFileSync(join(checkout.path, '[b] é.bin'))]).toEqual([0, 255]);
});

test('an edit that keeps the size and the time of a file is found, and so is a folder that became a link', async ({
  rig,
}) => {
  const { run } = await scene(rig, 'subtle', { 'a.txt': 'a\n', 'same.txt': 's\n', 'folder/b.txt': 'b\n' });
  const { files } = await run('echo b > a.txt; touch -r same.txt a.txt; rm -r folder; ln -s /etc folder');
  expect(files.map(({ kind, path }) => `${kind} ${path}`)).toEqual([
    'modified a.txt',
    'added folder',
    'deleted folder/b.txt',
  ]);
});

test('apply asks before sensitive files, and changes nothing when one file no longer fits', async ({
  rig,
}) => {
  const { checkout, run, read } = await scene(rig, 'asks');
  const { id, sensitiveFiles } = await run('echo {} > package.json; ln -s /etc link; echo b > a.txt');
  expect(sensitiveFiles.map(({ path }) => path)).toEqual(['link', 'package.json']);
  expect(await rig.muster('task', 'apply', id)).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('package.json'),
  });

  checkout.write({ 'a.txt': 'mine\n' });
  expect(await rig.muster('task', 'apply', id, '--yes')).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('no longer fits'),
  });
  expect(checkout.git('status', '--porcelain')).toBe(' M a.txt');

  checkout.write({ 'a.txt': 'a\n' });
  const terminal = rig.viewer(['task', 'apply', id]);
  await terminal.waitFor(/package\.json \(runs at install\)[^]*\[y\/N\]/);
  terminal.type('y\r');
  await terminal.waitFor('Changed 3 files');
  expect(read('a.txt')).toBe('b\n');
});

test('clean-up loses no work, and content ages out while its numbers stay', async ({ rig }) => {
  const { checkout, run, tasks } = await scene(rig, 'tidy');
  const [idle, merged, edited, fresh] = await Promise.all(
    ['true', 'echo 1 > m', 'echo 2 > e', 'echo 3 > f'].map((script) => run(script)),
  );
  const clean = (request = {}) => tasks.bus.call('tasks.clean', request, { timeoutMs: 30_000 });
  expect(idle).toMatchObject({ state: 'done', work: null });
  await expect.poll(() => existsSync(treeOf(rig, idle!.id))).toBe(false);

  for (const look of [fresh!.work!.branch, fresh!.work!.commit]) {
    checkout.git('checkout', look);
    expect(await clean()).not.toContainEqual(expect.objectContaining({ task: fresh!.id }));
  }
  checkout.git('checkout', 'main');
  checkout.commit({ other: 'x' });
  checkout.git('cherry-pick', merged!.work!.commit);
  writeFileSync(join(edited!.work!.worktree!, 'mine'), 'later');
  expect(await clean({ task: edited!.id, dryRun: true })).toMatchObject([{ action: 'shelved' }]);
  expect(existsSync(treeOf(rig, edited!.id))).toBe(true);
  await clean({ task: edited!.id });
  await clean();
  expect([merged, edited, fresh].map((task) => existsSync(treeOf(rig, task!.id)))).toEqual([
    false,
    false,
    true,
  ]);
  expect(checkout.git('branch', '--list', merged!.work!.branch)).toBe('');

  configure(rig, { 'tasks.keep-content': '0' });
  await clean();
  expect(await tasks.get(edited!.id)).toMatchObject({
    state: 'done',
    title: '',
    prompt: null,
    work: { state: 'shelved' },
  });
  expect(checkout.git('show', `${edited!.work!.branch}:e`, `${edited!.work!.branch}:mine`)).toBe('2\nlater');
  expect(await tasks.get(fresh!.id)).toMatchObject({ prompt: 'echo 3 > f' });
  const { rows } = await tasks.bus.call('tasks.usage', { project: 'tidy', env: rig.env });
  expect(rows).toMatchObject([{ agent: 'script', source: 'task', runs: 4 }]);
});

test('aliases, `other`, blocked models and arguments that are not listed', async ({ rig }) => {
  const { run, checkout } = await scene(rig, 'names');
  configure(rig, { 'aliases.deep': 'script big-1', 'tasks.blocked-models': 'Huge-*' });
  expect(await run('echo "$@"', { target: 'deep' })).toMatchObject({
    agent: 'script',
    answer: '--model big-1',
  });
  expect(await run('say hi', { target: 'other', callerAgent: 'script' })).toMatchObject({
    agent: 'counted',
    answer: 'hi',
  });
  expect(await run('echo oh no >&2; exit 7')).toMatchObject({
    state: 'failed',
    error: 'The agent exited with 7: oh no',
  });

  const refusals: [object, string, string][] = [
    [{ model: 'huge-2' }, 'refused', 'tasks.blocked-models'],
    [{ args: ['--model=x/HUGE-2'] }, 'refused', 'tasks.blocked-models'],
    [{ args: ['--no-sandbox'] }, 'usage', 'Allowed: --model VALUE, --effort VALUE'],
    [{ target: 'scrpt' }, 'not-found', 'Did you mean "script"?'],
    [{ target: 'codex' }, 'not-found', 'npm install -g @openai/codex'],
    [{ cwd: rig.userHome }, 'usage', 'starts from a git checkout'],
    [
      { env: { ...rig.env, PATH: join(rig.root, 'bin') + ':' + rig.cwd } },
      'refused',
      'apt install bubblewrap socat ripgrep',
    ],
  ];
  rig.write('git', `#!/bin/sh\nPATH=${rig.env.PATH} exec git "$@"\n`, 0o755);
  for (const [request, code, message] of refusals)
    await expect(run('true', request)).rejects.toMatchObject({
      code,
      message: expect.stringContaining(message),
    });
  expect(JSON.parse((await checkout.muster('task', 'list', '-p', 'names', '--json')).stdout)).toHaveLength(3);
});

test('an agent can neither pass a budget nor change a setting, even with its variables unset', async ({
  rig,
}) => {
  const { run } = await scene(rig, 'guard');
  const refused = { exitCode: 3, stderr: expect.stringContaining('Only the user can') };
  const env = { CLAUDECODE: '1' };
  expect(await rig.musterWith({ env }, 'delegate', 'script', 'true', '--force')).toMatchObject(refused);
  expect(await rig.musterWith({ env }, 'config', 'unset', 'tasks.queue')).toMatchObject(refused);
  await expect(run('true', { force: true, env: { ...rig.env, ...env } })).rejects.toMatchObject({
    code: 'refused',
  });

  const command = 'env -u MUSTER_SESSION muster config set budgets.script.runs 9; echo "exit $?"; cat';
  const launch = (program: string) => rig.launch('--', rig.program(program, command));
  const [agent, plain] = await Promise.all([launch('aider'), launch('plain')]);
  expect(await rig.waitForText(agent, 'exit ')).toMatch(/inside aider[^]*exit 3/);
  expect(await rig.waitForText(plain, 'exit ')).toContain('exit 0');
  expect((await rig.muster('config', 'set', 'budgets.scrpt.runs', '9')).stderr).toContain(
    'Did you mean "script"?',
  );
});
