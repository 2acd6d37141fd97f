/** The cache and its readers, against real git. */
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { Barrier } from './barrier.ts';
import { assertBranchName } from './branch.ts';
import { Cache } from './cache.ts';
import { Known } from './known.ts';
import { diff, log, status, summary } from './reader.ts';
import { mustLocate } from './repository.ts';
import { processesStarted } from './run.ts';

const top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'git-test-')));
const settings = join(top, 'gitconfig');
fs.writeFileSync(
  settings,
  '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n',
);
vi.stubEnv('GIT_CONFIG_GLOBAL', settings);

const barrier = new Barrier(join(top, 'barrier'));
const caches = [];
afterEach(() => caches.splice(0).forEach((cache) => cache.stop()));
afterAll(() => {
  barrier.stop();
  fs.rmSync(top, { recursive: true });
});

function openCache(budget = 1000, changed = () => {}) {
  const cache = new Cache({ barrier, budget, changed });
  caches.push(cache);
  return cache;
}

function checkout(root) {
  const git = (...args) => execFileSync('git', ['-C', root, ...args], { encoding: 'utf8', stdio: 'pipe' });
  const write = (path, text) => {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), text);
  };
  const commit = (message = 'Change') => git('add', '-A') + git('commit', '--allow-empty', '-m', message);
  return { root, git, write, commit, repository: () => mustLocate(root) };
}

/** A linked worktree of a new repository. */
function worktree() {
  const main = checkout(fs.mkdtempSync(join(top, 'main-')));
  main.git('init');
  for (const path of ['a/one', 'a/deep/two', 'out/kept', 'three']) main.write(path, `${path}\n`);
  main.commit();
  main.write('.gitignore', 'out/\nb/\n');
  main.commit();
  main.git('worktree', 'add', '-b', 'work', `${main.root}.work`);
  return { ...checkout(`${main.root}.work`), main };
}

const everything = async (known) => [await status(known), await summary(known, null)];

/** The first reading comes before the watches, so it is the second that is kept. */
async function warm(cache, tree) {
  for (let round = 0; round < 2; round++) await everything(await cache.of(tree.repository()));
}

test('a quiet tree is answered with no git, even while ignored folders change and locks come and go', async () => {
  const [cache, tree] = [openCache(), worktree()];
  tree.write('b/built', '');
  await warm(cache, tree);
  const before = processesStarted();
  tree.write('b/built', 'again');
  const lock = join(tree.repository().gitDir, 'index.lock');
  fs.writeFileSync(lock, '');
  fs.rmSync(lock);
  await everything(await cache.of(tree.repository()));
  expect(processesStarted()).toBe(before);
});

test('after any change, the next answer is the one that git gives', async () => {
  const path = fc.constantFrom('a/one', 'a/deep/two', 'a/deep/new', 'b/x', 'c/d/e', 'out/kept', 'three');
  const folder = fc.constantFrom('a', 'a/deep', 'b', 'c');
  let count = 0;
  const STEPS = {
    write: (tree, file) => tree.write(file, 'line\n'.repeat(++count)),
    delete: ({ root }, _, name) => fs.rmSync(join(root, name), { recursive: true, force: true }),
    move({ root }, _, name) {
      if (fs.existsSync(join(root, name))) fs.renameSync(join(root, name), join(root, `moved${++count}`));
    },
    ignore: (tree, _, name) => tree.write('.gitignore', `${name}/\n`),
    exclude: ({ main }, _, name) => main.write('.git/info/exclude', `${name}/\n`),
    stage: (tree) => tree.git('add', '-A'),
    commit: (tree) => tree.commit(),
    branch: (tree) => tree.git('switch', '-c', `team${++count}/next`),
    advanceBase: (tree) => tree.git('update-ref', 'refs/heads/main', 'HEAD'),
    pack: (tree) => tree.git('pack-refs', '--all'),
  };
  const name = fc.oneof(fc.constant('write'), fc.constantFrom(...Object.keys(STEPS)));
  const steps = fc.array(fc.tuple(name, path, folder), { minLength: 6, maxLength: 10 });
  const property = fc.asyncProperty(steps, async (plan) => {
    const [cache, tree] = [openCache(), worktree()];
    for (const [step, ...names] of plan) {
      await warm(cache, tree);
      STEPS[step](tree, ...names);
      const answer = await everything(await cache.of(tree.repository()));
      expect(answer).toEqual(await everything(new Known(tree.repository())));
    }
  });
  const numRuns = Number(process.env.MUSTER_TEST_TREES ?? 5);
  await fc.assert(property, { numRuns, seed: 3, endOnFailure: true });
});

test('a change is announced', async () => {
  const tree = worktree();
  const root = await new Promise((resolve) => {
    void warm(openCache(1000, resolve), tree).then(() => tree.write('a/one', 'changed'));
  });
  expect(root).toBe(tree.root);
});

test('past its budget the cache lets the oldest tree go, and a tree too large for it is still fresh', async () => {
  const [first, second, roomy] = [worktree(), worktree(), openCache()];
  await warm(roomy, first);
  const tight = openCache(roomy.watches + 1);
  for (const tree of [first, second]) await warm(tight, tree);
  expect([tight.roots, tight.watches]).toEqual([[second.root], roomy.watches]);

  const tiny = openCache(2);
  await warm(tiny, first);
  first.write('a/deep/two', 'changed');
  expect((await status(await tiny.of(first.repository()))).total).toBe(1);
  expect(tiny.watches).toBe(0);
});

test("reading writes nothing to the repository, and works while an agent holds the index's lock", async () => {
  const tree = worktree();
  tree.git('mv', 'a/one', 'a/uno é');
  tree.commit('Rename\n\nWith a body.');
  tree.write('new/[x]\n.txt', '1\n2\n');
  tree.write('image', '\0');
  // A file whose time alone changed is what makes git want to write the index.
  fs.utimesSync(join(tree.root, 'three'), 1, 1);
  const { gitDir, commonDir } = tree.repository();
  const stamps = () =>
    fs
      .readdirSync(commonDir, { recursive: true })
      .map((name) => [name, fs.statSync(join(commonDir, name)).ctimeMs]);

  for (const locked of [false, true]) {
    if (locked) fs.writeFileSync(join(gitDir, 'index.lock'), '');
    const [before, known] = [stamps(), new Known(tree.repository())];
    expect((await diff(known, { uncommitted: false, patch: true })).files).toMatchObject([
      { path: 'a/uno é', from: 'a/one', kind: 'renamed' },
      { path: 'image', binary: true },
      { path: 'new/[x]\n.txt', kind: 'added', added: 2 },
    ]);
    expect(await log(known, { count: 10 })).toMatchObject([{ subject: 'Rename', body: 'With a body.' }]);
    expect(stamps()).toEqual(before);
  }
});

test("a remote's address is given without its token", async () => {
  const tree = worktree();
  tree.git('remote', 'add', 'origin', 'https://user:token@example.invalid/app');
  const { remote } = await summary(new Known(tree.repository()), null);
  expect(remote).toEqual({ name: 'origin', url: 'https://example.invalid/app' });
});

test('a branch name is refused just when git would refuse it', () => {
  const { git } = checkout(top);
  const passes = (check) => {
    try {
      check();
      return true;
    } catch {
      return false;
    }
  };
  const unit = fc.constantFrom(...'aaaé-/.@{ ~[]', '.lock');
  const property = fc.property(fc.string({ unit, minLength: 2, maxLength: 4 }), (name) => {
    expect(passes(() => assertBranchName(name))).toBe(
      passes(() => git('check-ref-format', `refs/heads/${name}`)),
    );
  });
  fc.assert(property, { seed: 1 });
});
