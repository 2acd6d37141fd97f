/** The whole service behind its commands. The tests share one rig, and the first two need it new. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { TOKEN } from '../rig/github/server.ts';
import { Rig } from '../rig/rig.ts';
import { pidsOf } from '../rig/services.ts';
import { jobLog, Scene } from './support.ts';

const rig = new Rig();
let scene, github, app;

beforeAll(async () => {
  scene = await Scene.open(rig);
  github = scene.github;
  app = await scene.hosted('acme/app');
  await scene.checkout(rig.cwd, app.url);
});

afterAll(async () => {
  await rig.close();
  github.close();
});

const refusal = (words, exitCode = 3) => ({ exitCode, stderr: expect.stringContaining(words) });
const withEnv = (env, ...args) => rig.musterWith({ env }, ...args);
const look = async ({ id }) => (await rig.bus()).call('github.status', { workspace: id });

async function withPull(name, project) {
  const workspace = await scene.workspace(name, project);
  await rig.ok('pr', 'create', name);
  return { workspace, pull: github.pulls.at(-1) };
}

test('a project with no hosted remote leaves the service asleep', async () => {
  const { folder } = await scene.hosted('acme/local');
  await scene.workspace('local', await scene.checkout(join(rig.root, 'local'), folder));
  expect(await rig.json('workspace', 'list')).toMatchObject([{ name: 'local', github: null }]);
  expect(await pidsOf(rig)).not.toHaveProperty('github');
  expect(await rig.muster('pr', 'create', 'local')).toMatchObject(refusal('is not on GitHub'));
});

test('without a good token all else works and the cause is shown, until gh has one', async () => {
  const workspace = await scene.workspace('first');
  await scene.waitForPull(workspace, ({ problem }) => problem);
  expect(await rig.muster('workspace', 'list')).toMatchObject(refusal('no token for github.com', 0));
  expect(github.requests).toEqual([]);

  const wrong = await withEnv({ GH_TOKEN: 'ghp_expired' }, 'pr', 'create', 'first');
  expect(wrong).toMatchObject(refusal('github.com refused the token. Run `gh auth login`', 1));
  expect(await scene.git(app.folder, 'branch', '--list', 'first')).toBe('');

  rig.program('gh', `[ "$*" = 'auth token --hostname github.com' ] && echo ${TOKEN}`);
  const findings = JSON.parse((await rig.muster('doctor', '--json')).stdout);
  expect(findings).toContainEqual({ check: 'github', result: 'ok', text: 'github.com, as someone' });
  await scene.waitForPull(workspace, ({ problem, checked }) => checked && !problem);
  scene.expectNoToken('ghp_expired');
});

test('a push is followed unasked, and each failure needs you once, across a restart', async () => {
  const workspace = await scene.workspace('red');
  await scene.git(app.folder, 'fetch', workspace.path, 'red:red');
  const pull = github.open(app, 'red');
  pull.check('test', { conclusion: 'FAILURE', log: jobLog('\x1b]0;title\x07it broke') });
  await scene.git(workspace.path, 'push', '-q', 'origin', 'red');
  await scene.waitForPull(workspace, ({ needsYou }) => needsYou);

  const before = await pidsOf(rig);
  await rig.ok('down');
  github.trouble = { status: 503 };
  await rig.ok('up');
  expect(await scene.waitForPull(workspace, ({ problem }) => problem)).toMatchObject({
    pull: { ci: 'failed' },
    needsYou: true,
  });
  expect((await pidsOf(rig)).github).not.toBe(before.github);
  expect(await rig.muster('ci', 'status', 'red')).toMatchObject({
    ...refusal('This is stale', 0),
    stdout: expect.stringContaining('1 failed'),
  });
  expect(await rig.muster('ci', 'rerun', 'red')).toMatchObject(refusal('HTTP 503', 1));
  github.trouble = undefined;

  expect(await rig.ok('ci', 'logs', 'red')).toMatch(
    /^✗ CI \/ test .*\nRun npm test\nit broke\n##\[error\][^\n]*$/,
  );
  expect(await look(workspace)).toMatchObject({ pull: { ci: 'failed' }, needsYou: false });
  pull.check('test', { conclusion: 'FAILURE' });
  expect(await look(workspace)).toMatchObject({ needsYou: true });
  expect(await rig.ok('ci', 'logs', 'red')).toContain('[No log.');
  expect(await rig.muster('ci', 'fix', 'red')).toMatchObject(refusal('No agent runs in red'));
  expect((await scene.news(workspace)).map(({ type }) => type)).toEqual([
    'pull.opened',
    'ci.failed',
    'ci.failed',
  ]);
});

test('reviews and conflicts are events, and stand in the way of a merge', async () => {
  const { workspace, pull } = await withPull('talk');
  Object.assign(pull, {
    reviewDecision: 'CHANGES_REQUESTED',
    title: 'Talk\x1b[2J',
    body: 'One\r\n\x1b]52;c;eA==\x07Two',
  });
  pull.review('reviewer', 'CHANGES_REQUESTED');
  pull.threads.push({ path: 'talk.txt', line: 1, isResolved: false, body: 'Why?' });
  const view = await rig.ok('pr', 'view', 'talk');
  expect(view).toContain('open, changes requested, 1 open comment');
  expect(view).not.toContain('\x1b');
  expect(await rig.muster('pr', 'merge', 'talk')).toMatchObject(refusal('a reviewer asked for changes'));

  pull.mergeable = 'CONFLICTING';
  expect(await rig.muster('pr', 'merge', 'talk', '--anyway')).toMatchObject(refusal('conflicts with main'));
  Object.assign(pull, { mergeable: 'MERGEABLE', reviewDecision: null });
  await scene.commit(workspace.path, 'more.txt');
  expect(await rig.muster('pr', 'merge', 'talk')).toMatchObject(refusal('Push with `muster pr create`'));
  expect(await rig.json('pr', 'create', 'talk')).toMatchObject({ number: pull.number, existed: true });
  expect(await rig.muster('pr', 'merge', 'talk', '--method', 'merge')).toMatchObject(
    refusal('Merge commits are not allowed'),
  );

  pull.state = 'CLOSED';
  await look(workspace);
  expect(await scene.news(workspace)).toMatchObject([
    { type: 'pull.opened', name: 'talk', url: pull.url },
    { type: 'pull.reviewed', author: 'reviewer', verdict: 'changes-requested' },
    { type: 'pull.conflicted' },
    { type: 'pull.closed' },
  ]);
});

test('a push is never forced, and a hook that refuses it is named', async () => {
  const { workspace, pull } = await withPull('é');
  const pushed = pull.headRefOid;
  await scene.git(workspace.path, 'commit', '--amend', '-qm', 'Another message');
  expect(await rig.muster('pr', 'create', workspace.name)).toMatchObject(refusal('never forces a push'));
  await scene.git(workspace.path, 'reset', '-q', '--hard', pushed);
  await scene.commit(workspace.path, 'next.txt');
  rig.write(join(app.folder, 'hooks/update'), '#!/bin/sh\n[ "$1" != refs/heads/é ]\n', 0o755);
  expect(await rig.muster('pr', 'create', workspace.name)).toMatchObject(refusal('hook declined', 1));
  expect(pull.headRefOid).toBe(pushed);
});

test('a fork under an SSH alias sends its pull request to its parent, whose runs alone have logs and reruns', async () => {
  // ssh finds its configuration by the account, and not by HOME.
  const config = rig.write(join(rig.root, 'ssh-config'), 'Host personal\n  HostName github.com\n');
  rig.program('ssh', `PATH=\${PATH#*${rig.root}/bin:} exec ssh -F ${config} "$@"`);
  const fork = await scene.hosted('me/app', { prefix: 'git@personal:', parent: app });
  const folder = join(rig.root, 'fork');
  await scene.git(rig.root, 'clone', '-q', fork.url, folder);
  const { pull } = await withPull('forked', folder);
  expect(pull).toMatchObject({ repository: app, headRepository: fork });

  const log = jobLog('private');
  pull.check('theirs', { conclusion: 'FAILURE', log, repository: fork });
  pull.check('other app', { conclusion: 'FAILURE', log, app: 'some-ci', run: 78 });
  pull.statuses.push({ context: 'deploy', state: 'ERROR', createdAt: '2026-03-01T10:00:00Z' });
  const asked = github.requests.length;
  expect((await rig.json('ci', 'logs', 'forked')).map(({ lines }) => lines)).toEqual([[], [], []]);
  expect(await rig.muster('ci', 'rerun', 'forked')).toMatchObject(
    refusal('no GitHub Actions run of acme/app'),
  );
  expect(github.requests.slice(asked).filter((request) => request.includes('/actions/'))).toEqual([]);

  rig.program('browser', `echo "$1" > ${rig.root}/opened`);
  expect(await withEnv({ BROWSER: 'browser' }, 'pr', 'open', 'forked')).toMatchObject({
    stdout: pull.url,
    stderr: '',
  });
  await expect
    .poll(() => readFileSync(join(rig.root, 'opened'), 'utf8'), { timeout: 30_000 })
    .toBe(`${pull.url}\n`);
});

test("an Enterprise server gets nothing until it is named, and never github.com's token", async () => {
  const remote = await scene.hosted('corp/tool', { prefix: `http://${github.host}/` });
  await scene.workspace('corp', await scene.checkout(join(rig.root, 'tool'), remote.url));
  const create = (env) => withEnv(env, 'pr', 'create', 'corp');
  const theirs = () => github.requests.filter((request) => request.includes('/api/'));

  expect(await create({ GH_TOKEN: TOKEN })).toMatchObject(
    refusal('add its host to the setting github.hosts'),
  );
  await rig.ok('config', 'set', 'github.hosts', github.host);
  expect(await create({ GH_TOKEN: TOKEN })).toMatchObject(refusal('or set GH_ENTERPRISE_TOKEN', 1));
  expect(theirs()).toEqual([]);
  expect(await create({ GH_ENTERPRISE_TOKEN: TOKEN })).toMatchObject({ exitCode: 0 });
  expect(theirs()).toEqual(
    expect.arrayContaining(['/api/graphql Poll', 'POST /api/v3/repos/corp/tool/pulls']),
  );
});

test('an archived workspace is not followed, and the token was written nowhere', async () => {
  const bus = await rig.bus();
  const workspaces = await bus.call('workspaces.list', {});
  for (const { id } of workspaces) await bus.call('workspaces.archive', { workspace: id, archived: true });
  expect(await rig.muster('ci', 'status', 'red')).toMatchObject(refusal('Reopen it first'));
  expect(await bus.call('github.list', {})).toEqual({});
  scene.expectNoToken();
});
