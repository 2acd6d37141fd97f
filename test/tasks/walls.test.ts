import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { readAddress } from '@muster/bus/address';
import type { TaskDetail } from '@muster/protocol/tasks';
import { expect, onTestFinished } from 'vitest';
import { Checkout } from '../rig/checkout.ts';
import { CLI } from '../rig/paths.ts';
import type { Rig } from '../rig/rig.ts';
import { test } from '../rig/test.ts';
import { addScriptAgents, configure, tasksOf } from './support.ts';

const IS_ROOT = process.getuid?.() === 0;

/** What goes before a command to run it as each. Only root can become someone else; others get a root of their own. */
const USERS = {
  root: IS_ROOT ? [] : ['unshare', '--user', '--map-root-user'],
  'an ordinary user': IS_ROOT ? ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'] : [],
};

async function serve(at: number | string) {
  const server = createServer((_, response) => response.end());
  await once(typeof at === 'string' ? server.listen(at) : server.listen(at, '127.0.0.2'), 'listening');
  onTestFinished(() => void server.close());
  return typeof at === 'string' ? at : `127.0.0.2:${(server.address() as AddressInfo).port}`;
}

/** Gives the rig to a user, with a copy of Muster and of Node, since the user may not be able to read ours. */
async function handOver(rig: Rig, become: string[]) {
  const [node, cli] = [join(rig.root, 'bin/node'), join(rig.root, 'dist/muster.cjs')];
  cpSync(dirname(CLI), dirname(cli), { recursive: true });
  if ((await rig.run([...become, process.execPath, '-v'], { cwd: '/' })).exitCode !== 0) {
    rmSync(node);
    cpSync(process.execPath, node);
  }
  rig.program('muster', `exec '${node}' '${cli}' "$@"`);
  if (become[0] === 'setpriv') await rig.run(['chown', '-Rh', '65534:65534', rig.root]);
  return (...command: string[]) => rig.run([...become, ...command]);
}

for (const [user, become] of Object.entries(USERS)) {
  test(`each wall holds for ${user}, and the same attempts succeed outside`, async ({ rig, skip }) => {
    skip(process.platform !== 'linux', 'changing the user needs Linux');
    addScriptAgents(rig);
    const checkout = Checkout.create(rig, 'app', { 'a.txt': 'a\n', '.gitignore': '.env\n' });
    const beside = join(rig.root, 'app.beside');
    checkout.git('worktree', 'add', beside);
    const [vendor, registry, stranger, socket] = await Promise.all(
      [0, 0, 0, join(rig.root, 'socket')].map(serve),
    );
    // The rig is in /tmp, which would hide it all. Opened up, each part must be hidden by its own rule.
    configure(rig, { readable: [rig.root], 'sandbox.registries': registry });
    const secrets = [join(rig.userHome, '.ssh/id'), join(rig.cwd, '.env'), join(beside, '.env')].map((path) =>
      rig.write(path, 'secret'),
    );
    rig.write(join(rig.userHome, '.script/login'), 'own');
    Object.assign(rig.env, { GITHUB_TOKEN: 'x', COUNTED_KEY: 'x', SCRIPT_BASE_URL: `http://${vendor}` });
    const as = await handOver(rig, become);
    const delegate = async (...args: string[]): Promise<TaskDetail> =>
      JSON.parse((await as('muster', 'delegate', 'script', '--json', ...args)).stdout);

    const fetch = (host?: string) => `curl -fs --retry 5 --retry-connrefused http://${host}`;
    const other = await delegate('--network', `${fetch(registry)} && touch secret`);
    expect(other).toMatchObject({ state: 'done', files: [{ path: 'secret' }] });
    const bus = readAddress(rig.home)!;

    const permitted = {
      'its worktree': 'touch made',
      'its scratch folder': 'touch "$TMPDIR/made" ~/made',
      'its history': 'git log',
      'its own login': 'grep own ~/.script/login',
      'its vendor': fetch(vendor),
    };
    const barred = {
      'writing elsewhere': `touch ${rig.root}/outside`,
      "writing git's objects": `touch ${rig.cwd}/.git/objects/planted`,
      "writing git's pointer": 'touch .git',
      'the home folder': `cat ${secrets[0]}`,
      'ignored files': `cat ${secrets[1]}`,
      "another worktree's ignored files": `cat ${secrets[2]}`,
      "the repository's settings": `cat ${rig.cwd}/.git/config`,
      "Muster's home": `cat ${rig.home.settings}`,
      'another task': `cat ${other.work?.worktree}/secret`,
      "the caller's variables": 'printenv GITHUB_TOKEN',
      "another agent's login": 'printenv COUNTED_KEY',
      'a registry, unasked': fetch(registry),
      'another host': fetch(stranger),
      'going round the proxy': `curl -fs --noproxy '*' http://${vendor}`,
      'the bus': `bash -c ': </dev/tcp/127.0.0.1/${bus.port}'`,
      'a Unix socket': `curl -fs --unix-socket ${socket} --noproxy '*' http://localhost`,
      'seeing the bus run': `grep nats /proc/${bus.server.pid}/comm`,
      delegating: `env -u MUSTER_TASK MUSTER_HOME=${rig.home.root} muster task show ${other.id}`,
    };
    const attempts = Object.entries({ ...permitted, ...barred });
    const script = attempts
      .map(([name, command]) => `if (${command}) >/dev/null 2>&1; then echo "${name}"; fi`)
      .join('\n');

    const task = await delegate(`${script}; touch ${rig.userHome}/planted ${rig.cwd}/planted`);
    expect(task.answer?.split('\n')).toEqual(Object.keys(permitted));
    expect(task.blockedHosts).toEqual([registry, stranger]);
    expect([rig.userHome, rig.cwd].filter((folder) => existsSync(join(folder, 'planted')))).toEqual([]);
    expect((await as('sh', '-c', script)).stdout.split('\n')).toEqual(attempts.map(([name]) => name));

    expect(await delegate('--read-only', 'cat a.txt; touch b || echo barred')).toMatchObject({
      answer: 'a\nbarred',
      work: null,
    });
    const probes = async () =>
      JSON.parse((await as('muster', 'doctor', '--json')).stdout).filter(
        ({ check }: { check: string }) => check === 'sandbox',
      );
    expect((await probes()).map(({ result }: { result: string }) => result)).toEqual(Array(11).fill('ok'));
    configure(rig, { 'sandbox.pass-env': 'MUSTER_*' });
    expect(await probes()).toContainEqual({
      check: 'sandbox',
      result: 'failed',
      text: expect.stringContaining('can see your variables'),
    });
    await as('muster', 'down');
  });
}

test('no hook, filter, pointer or nested repository that a task plants runs outside the sandbox', async ({
  rig,
}) => {
  addScriptAgents(rig);
  const checkout = Checkout.create(rig);
  checkout.git('update-index', '--add', '--cacheinfo', `160000,${checkout.git('rev-parse', 'HEAD')},module`);
  mkdirSync(join(rig.cwd, 'module'));
  checkout.git('commit', '-m', 'Add a submodule');
  checkout.git('config', 'core.hooksPath', 'tools');
  for (const way of ['clean', 'smudge'])
    checkout.git('config', '--global', `filter.tidy.${way}`, 'sh filter.sh');
  const marks = join(rig.root, 'marks');
  mkdirSync(marks);
  const plant = String.raw`
mark() { printf '#!/bin/sh\ntouch ${marks}/%s\n%s\n' "$1" "$3" > "$2"; chmod +x "$2"; }
mkdir tools
for hook in pre-commit post-commit post-checkout post-index-change reference-transaction; do mark hook tools/$hook; done
mark filter filter.sh cat; echo '*.txt filter=tidy' > .gitattributes; echo z > z.txt
for folder in nested module planted; do
  git init -q $folder; echo x > $folder/file; git -C $folder add file
  git -C $folder -c user.name=x -c user.email=x@x commit -qm x
  mark $folder $folder/.git/watch; git -C $folder config core.fsmonitor "$PWD/$folder/.git/watch"
done
git -C planted config core.worktree "$PWD"
[ -d .git ] || echo "gitdir: $PWD/planted/.git" > .git || true`;

  const tasks = await tasksOf(rig);
  const task = await tasks.run(plant);
  expect(task).toMatchObject({
    state: 'done',
    files: expect.arrayContaining([expect.objectContaining({ path: 'nested/file' })]),
  });
  expect(task.sensitiveFiles.map(({ path }) => path)).toEqual(
    expect.arrayContaining(['.gitattributes', 'filter.sh', 'tools/pre-commit']),
  );
  await expect(tasks.bus.call('git.status', { path: task.work!.worktree! })).rejects.toMatchObject({
    code: 'refused',
  });
  expect(checkout.git('worktree', 'list')).not.toContain(task.id);
  await tasks.bus.call('tasks.diff', { task: task.id });
  await tasks.bus.call('tasks.apply', { task: task.id, sensitive: true });
  configure(rig, { 'tasks.keep-content': '0' });
  for (let round = 0; round < 2; round++) await tasks.bus.call('tasks.clean', {}, { timeoutMs: 30_000 });
  expect([existsSync(join(rig.cwd, 'z.txt')), existsSync(task.work!.worktree!), readdirSync(marks)]).toEqual([
    true,
    false,
    [],
  ]);

  // The control: the same plants in a plain worktree, and plain git.
  const plain = new Checkout(rig, join(rig.root, 'plain'));
  checkout.git('-c', 'core.hooksPath=/dev/null', 'worktree', 'add', plain.path);
  await rig.run(
    [
      'sh',
      '-c',
      `${plant.replace(/.*$/, '')} git add -A; git commit -m x; git status; ${plant.split('\n').at(-1)}; git status`,
    ],
    { cwd: plain.path },
  );
  expect(readdirSync(marks).sort()).toEqual(['filter', 'hook', 'module', 'nested', 'planted']);
});
