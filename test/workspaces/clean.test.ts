import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Checkout } from '../rig/checkout.ts';
import { openScene } from './scene.ts';

let scene, rig, app, call;
beforeAll(async () => {
  scene = await openScene({
    '.gitignore': '.env\nnode_modules/\n.trees/\n',
    'a.txt': 'a\n',
    'src/b.txt': 'b\n',
  });
  ({ rig, app, call } = scene);
});
afterAll(() => scene.close());

const survey = async (workspace) => (await call('workspaces.survey', { workspace }))[0];

async function merged(description) {
  const made = await app.workspace(description);
  made.tree.commit({ [`${made.name}.txt`]: 'work\n' });
  scene.propose(made.branch).squash();
  return made;
}

async function launchIn(cwd, name, program) {
  await (await rig.bus()).call('sessions.launch', { program, name, caller: { cwd, env: rig.env } });
}

test('alone, it reports on every worktree, asks, and removes only what is merged', async () => {
  const done = await merged('Done');
  done.tree.write({ '.env': 'secret\n', 'node_modules/x/index.js': '' });
  const open = await app.workspace('Open');
  open.tree.commit({ 'open.txt': '' });
  scene.propose(open.branch);
  const empty = await app.workspace('Empty');
  const byHand = new Checkout(rig, join(rig.root, 'by-hand'));
  app.git('worktree', 'add', byHand.path);
  byHand.commit({ 'hand.txt': '' });
  scene.propose('by-hand').squash();
  const remote = scene.origin.git('for-each-ref');

  expect(await rig.muster('clean')).toMatchObject({ exitCode: 3, stderr: expect.stringContaining('--yes') });
  const { stdout, exitCode } = await rig.muster('clean', '--dry-run');
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/can go +done.*#1 is merged.*trash: \.env.*build output: node_modules/s);
  expect(stdout).toMatch(/stays +open.*\n.*#2 is open/);
  expect(stdout).toMatch(/stays +empty.*\n.*goes if you name it/);
  for (const answer of ['', 'y']) {
    expect(existsSync(done.path)).toBe(true);
    const viewer = rig.viewer(['clean'], { rows: 40 });
    await viewer.waitFor('Remove 2 worktrees');
    viewer.type(`${answer}\r`);
    await viewer.waitForExit();
  }

  expect([done, byHand, open, empty].map(({ path }) => existsSync(path))).toEqual([false, false, true, true]);
  expect(app.git('branch', '--format=%(refname:short)')).toBe('feat/empty\nfeat/open\nmain');
  expect(scene.origin.git('for-each-ref')).toBe(remote);
  const trash = join(rig.userHome, process.platform === 'linux' ? '.local/share/Trash/files' : '.Trash');
  const kept = join(trash, `${basename(done.path)} leftovers`);
  expect(readFileSync(join(kept, '.env'), 'utf8')).toBe('secret\n');
  expect(readdirSync(kept)).not.toContain('node_modules');

  await rig.ok('workspace', 'reopen', 'done');
  expect(readFileSync(join(done.path, 'done.txt'), 'utf8')).toBe('work\n');
});

const OBSTACLES = {
  'only untracked files': [
    (tree) => {
      tree.git('config', 'status.showUntrackedFiles', 'no');
      tree.write({ 'notes/idea.txt': '' });
    },
    'Untracked files: notes/.',
  ],
  'an uncommitted edit': [(tree) => tree.write({ 'a.txt': 'b\n' }), 'Uncommitted changes: a.txt.'],
  'an unpushed commit': [(tree) => tree.commit({ 'late.txt': '' }), 'merged without 1 commit'],
  'a detached commit that was left behind': [
    (tree) => {
      tree.git('switch', '--detach');
      tree.commit({ 'lost.txt': '' });
      tree.git('switch', '-');
    },
    'Commits on no branch',
  ],
  ...Object.fromEntries(
    ['skip-worktree', 'assume-unchanged'].map((flag) => [
      `an edit hidden by ${flag}`,
      [
        (tree) => {
          tree.git('update-index', `--${flag}`, 'a.txt');
          tree.write({ 'a.txt': 'b\n' });
        },
        'hidden by skip-worktree or assume-unchanged: a.txt.',
      ],
    ]),
  ),
  'a lock': [(tree) => tree.git('worktree', 'lock', '--reason', 'on a stick', '.'), 'locked (on a stick)'],
  'a worktree in an ignored folder': [
    (tree) => tree.git('worktree', 'add', '--detach', '.trees/x'),
    '.trees/x',
  ],
  'a repository among tracked files': [(tree) => tree.git('init', 'src'), 'repositories: src.'],
  'an unsaved edit in the browser': [
    (tree) => call('workspaces.editing', { editor: 'tab', files: [join(tree.path, 'a.txt')] }),
    'Unsaved edits in the browser: a.txt.',
  ],
};

test.for(Object.keys(OBSTACLES))('a merged worktree with %s is refused, with the reason', async (name) => {
  const [arrange, reason] = OBSTACLES[name];
  const { tree, id, path } = await merged(name);
  const { verdict, seal } = await survey(id);
  expect(verdict).toBe('ready');
  await arrange(tree);
  // The plan that the user agreed to is older than the change.
  await expect(call('workspaces.clean', { path, seal, named: true })).rejects.toMatchObject({
    code: 'refused',
    message: expect.stringContaining(reason),
  });
  expect(existsSync(join(path, 'a.txt'))).toBe(true);
});

test('a refusal exits 3 with every reason, and the main checkout is never a candidate', async () => {
  const { tree, name } = await app.workspace('Everything');
  tree.git('switch', '--detach');
  tree.commit({ 'c.txt': '' });
  tree.write({ 'a.txt': 'b\n', 'd.txt': '' });
  const { exitCode, stderr } = await rig.muster('clean', name, '--yes');
  expect(exitCode).toBe(3);
  expect(stderr).toMatch(/1 commit that main lacks.*Uncommitted.*Untracked.*Commits on no branch/);

  await call('workspaces.open', { path: app.path });
  await expect(survey(app.path)).rejects.toThrow('not a linked worktree');
});

test('an ignored file that came after the plan was shown stops the removal', async () => {
  const { tree, id, path } = await app.workspace('Late secret');
  const { seal } = await survey(id);
  tree.write({ '.env': '' });
  await expect(call('workspaces.clean', { path, seal, named: true })).rejects.toThrow('changed since');
});

test('while GitHub cannot be asked, nothing counts as merged', async () => {
  const { id } = await merged('Outage');
  scene.github.trouble = { status: 401, body: { message: 'Bad credentials' } };
  const plan = await survey(id).finally(() => (scene.github.trouble = undefined));
  expect(plan).toMatchObject({ verdict: 'unfinished', reasons: [expect.stringContaining('is not known')] });
});

test('an agent that works or waits there blocks it, and so does a visitor; an idle one ends with it', async () => {
  rig.program('scribe', 'while read state; do muster report "$state"; done');
  rig.write(rig.home.agents, '[scribe]\n');
  const { id, path } = await app.workspace('Occupied');
  await launchIn(path, 'worker', { kind: 'agent', agent: 'scribe' });
  const reasonsWhen = async (state) => {
    await rig.type('worker', `${state}\r`);
    await rig.waitForSession('worker', (session) => session.state === state && session.source === 'report');
    return (await survey(id)).reasons;
  };
  expect(await reasonsWhen('working')).toEqual(['worker is working there.']);
  expect(await reasonsWhen('question')).toEqual(['worker is waiting for you there.']);

  const command = ['sh', '-c', 'cd "$0"; echo arrived; exec cat', path];
  await launchIn(app.path, 'visitor', { kind: 'command', command });
  await rig.waitForText('visitor', 'arrived');
  expect(await reasonsWhen('done')).toEqual(['visitor, of another workspace, is in it.']);
  await call('sessions.kill', { session: 'visitor' });

  expect(await rig.ok('clean', id, '--yes')).toContain('Sessions that end: worker');
  await rig.waitForState('worker', 'exited');
  expect(existsSync(path)).toBe(false);
});
