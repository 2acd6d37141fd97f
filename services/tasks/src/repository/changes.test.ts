import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { applyChanges, isInHead } from './changes.ts';
import { AUTHOR, git, NO_SETTINGS } from './git.ts';

async function repository() {
  const root = mkdtempSync(join(tmpdir(), 'muster-changes-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const run = (...args) => git(root, args, { add: { ...NO_SETTINGS, ...AUTHOR } });
  const write = (files) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  };
  const commit = async (files) => {
    write(files);
    await run('add', '--all');
    await run('commit', '-m', 'Change');
    return run('rev-parse', 'HEAD');
  };
  await run('init');
  return { root, gitDir: join(root, '.git'), run, write, commit };
}

test('a patch that fails half-way leaves every file as it was', async () => {
  const { root, gitDir, run, write, commit } = await repository();
  const lines = '1\n2\n3\n4\n5\n6\n';
  const links = { dangling: 'nowhere', folder: 'build' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
  const base = await commit({ '.gitignore': 'build/\n', a: 'a\n', z: lines });
  for (const name of Object.keys(links)) unlinkSync(join(root, name));
  const work = await commit({
    'folder/output': 'task\n',
    a: 'task\n',
    added: 'new\n',
    build: 'a script\n',
    z: `task\n${lines}`,
  });
  await run('reset', '--hard', base);
  write({ 'build/output': 'ignored\n', z: `${lines}mine\n` });

  await expect(applyChanges({ gitDir, base }, work, root)).rejects.toThrow(/'build'.*nothing was changed/);
  const texts = ['a', 'z', 'build/output'].map((path) => readFileSync(join(root, path), 'utf8'));
  expect(texts).toEqual(['a\n', `${lines}mine\n`, 'ignored\n']);
  expect(existsSync(join(root, 'added'))).toBe(false);
  for (const [name, target] of Object.entries(links)) expect(readlinkSync(join(root, name))).toBe(target);
});

test('work that only undoes uncommitted changes does not pass for merged, and squashed work does', async () => {
  const { root, gitDir, run, commit } = await repository();
  const head = await commit({ a: 'clean\n' });
  const base = await commit({ a: 'debug\n' });
  const undone = await commit({ a: 'clean\n' });
  await run('reset', '--hard', base);
  const improved = await commit({ a: 'better\n' });
  await run('reset', '--hard', head);
  const has = (work) => isInHead({ gitDir, base }, { commit: work, branch: 'muster-task/x' }, root);

  expect([await has(undone), await has(improved)]).toEqual([false, false]);
  await commit({ a: 'better\n', other: 'x\n' });
  expect(await has(improved)).toBe(true);
});
