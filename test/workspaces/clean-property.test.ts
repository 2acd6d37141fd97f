/** Random worktrees are cleaned, and then every file and commit is looked for. MUSTER_TEST_CLEANS makes it long. */
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Checkout } from '../rig/checkout.ts';
import { openScene } from './scene.ts';

const RUNS = Number(process.env.MUSTER_TEST_CLEANS ?? 30);
const FILES = { '.gitignore': '*.env\nnode_modules/\nprivate/\n', 'a.txt': 'a\n', 'src/b [1].txt': 'b\n' };

let made = 0;
/** No two files hold the same, so that finding one's content means finding that file. */
const fresh = () => `text ${++made}\n`;

function commit(world, name = `file-${made}.txt`) {
  world.commits.push(world.tree.commit({ [name]: fresh() }, fresh()));
}

function hide(flag) {
  return ({ tree }) => {
    tree.git('update-index', flag, 'a.txt');
    tree.write({ 'a.txt': fresh() });
  };
}

function nest(folder) {
  return ({ tree, rig }) => {
    tree.git('init', folder);
    new Checkout(rig, join(tree.path, folder)).git('commit', '--allow-empty', '-m', fresh());
  };
}

/** What leaves a worktree removable, if it was. */
const HARMLESS = {
  ignore: ({ tree }) => tree.write({ [`[${made}] é.env`]: fresh(), 'private/-x/y': fresh() }),
  build: ({ tree }) => tree.write({ 'node_modules/x.js': fresh(), 'src/node_modules/y.js': fresh() }),
  nestIgnored: nest('private/clone'),
  stash: ({ tree }) => tree.git('stash', '--include-untracked'),
  tag: ({ tree }) => tree.git('tag', `tag-${++made}`),
  attach: ({ tree, branch }) => tree.git('switch', branch),
  merge(world) {
    commit(world);
    world.pull = world.propose(world.branch);
    world.pull.squash();
  },
};

const RISKY = {
  commit: (world) => commit(world),
  edit: ({ tree }) => tree.write({ 'src/b [1].txt': fresh() }),
  untracked: ({ tree }) => tree.write({ [`new/${made}.txt`]: fresh() }),
  stageOnly({ tree }) {
    tree.write({ 'a.txt': fresh() });
    tree.git('add', 'a.txt');
    tree.write({ 'a.txt': FILES['a.txt'] });
  },
  skip: hide('--skip-worktree'),
  assume: hide('--assume-unchanged'),
  detach(world) {
    world.tree.git('switch', '--detach');
    commit(world);
  },
  strand(world) {
    RISKY.detach(world);
    HARMLESS.attach(world);
  },
  otherBranch(world) {
    world.tree.git('switch', '-c', `other-${++made}`);
    commit(world);
  },
  push: ({ tree, branch }) => tree.git('push', 'origin', branch),
  nestTracked: nest('src'),
  nestWorktree({ tree }) {
    tree.git('worktree', 'add', '--detach', 'node_modules/tree');
    tree.write({ 'node_modules/tree/work.txt': fresh() });
  },
};

const blobOf = (bytes) => createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');

/** Each file's blob, by its path. */
function filesIn(root) {
  const found = existsSync(root) ? readdirSync(root, { recursive: true, withFileTypes: true }) : [];
  const paths = found.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(root, path), blobOf(readFileSync(path))]));
}

const isDisposable = (path) => path === '.git' || /node_modules\/[xy]\.js$/.test(path);

test('clean loses no commit and no file', { timeout: RUNS * 10_000 }, async () => {
  const scene = await openScene(FILES);
  const { rig, app, call } = scene;
  const trash = join(rig.userHome, process.platform === 'linux' ? '.local/share/Trash' : '.Trash');
  const outcomes = { removed: 0, refused: 0 };

  async function trial(steps, named) {
    const world = { ...scene, ...(await app.workspace(`Trial ${++made}`)), commits: [] };
    const { tree, path, id } = world;
    for (const step of steps) {
      try {
        (HARMLESS[step] ?? RISKY[step])(world);
      } catch (error) {
        // Git refuses some steps in some states, which makes one more state.
        if (!error.status) throw error;
      }
    }
    const before = filesIn(path);
    const staged = tree.git('ls-files', '--format=%(objectname)').split('\n');

    const [{ seal }] = await call('workspaces.survey', { workspace: id });
    const refusal = await call('workspaces.clean', { path, seal, named }).then(
      () => null,
      (error) => error,
    );
    outcomes[refusal ? 'refused' : 'removed']++;
    if (refusal) {
      expect(refusal.code).toBe('refused');
      expect(filesIn(path)).toEqual(before);
      await call('workspaces.remove', { workspace: id });
      return;
    }

    expect(existsSync(path)).toBe(false);
    const stashes = app.git('stash', 'list', '--format=%H').split('\n').filter(Boolean);
    const tips = ['--branches', '--tags', '--remotes', ...stashes];
    const objects = app.git('rev-list', '--objects', '--no-object-names', ...tips).split('\n');
    const safe = new Set([...objects, ...Object.values(filesIn(trash))]);
    const lost = Object.keys(before).filter((file) => !safe.has(before[file]) && !isDisposable(file));
    expect([...lost, ...[...world.commits, ...staged].filter((oid) => !safe.has(oid))]).toEqual([]);
    rmSync(trash, { recursive: true, force: true });
  }

  const step = fc.oneof(
    { weight: 2, arbitrary: fc.constantFrom(...Object.keys(HARMLESS), 'merge') },
    fc.constantFrom(...Object.keys(RISKY)),
  );
  // Each risk is tried alone at least once, where no other can hide that it went unseen.
  const examples = Object.keys(RISKY).map((risk) => [['merge', risk], true]);
  try {
    const property = fc.asyncProperty(fc.array(step, { maxLength: 6 }), fc.boolean(), trial);
    await fc.assert(property, { numRuns: RUNS, examples, seed: 6, endOnFailure: true });
  } finally {
    await scene.close();
  }
  expect(Math.min(outcomes.removed, outcomes.refused)).toBeGreaterThan(RUNS / 10);
});
