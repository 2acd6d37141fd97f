import {
  chmodSync,
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { which } from '@muster/system/files';
import { execa, execaSync } from 'execa';
import { expect } from 'vitest';
import { REPOSITORY } from '../rig/paths.ts';
import type { Rig } from '../rig/rig.ts';
import { test } from '../rig/test.ts';

/** All that npm and apt need of this machine's environment to reach their registries. */
const NETWORK = /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(HTTPS?|NO)_PROXY|npm_config_registry)$/i;
const network = Object.fromEntries(Object.entries(process.env).filter(([name]) => NETWORK.test(name)));
const NPM = realpathSync(which('npm', process.env.PATH));
/** The machine's own cache, so that each install does not download every package again. */
const CACHE = { npm_config_cache: execaSync`npm config get cache`.stdout, npm_config_prefer_offline: 'true' };
const NOBODY = 65_534;

/** Without the rig's time limit, which is too short for an install. */
function shell(rig: Rig, cwd: string) {
  const PATH = `${rig.env.PATH}:${dirname(which('npm', process.env.PATH))}`;
  return execa({ cwd, env: { ...rig.env, ...network, ...CACHE, PATH }, extendEnv: false, all: true });
}

/** A new repository that holds this working tree's files and nothing that git ignores. */
async function freshClone(rig: Rig) {
  const clone = join(rig.root, 'clone');
  const { stdout } = await execa({ cwd: REPOSITORY })`git ls-files -z --cached --others --exclude-standard`;
  for (const file of stdout.split('\0').filter((name) => name && existsSync(join(REPOSITORY, name)))) {
    cpSync(join(REPOSITORY, file), join(clone, file));
  }
  const git = shell(rig, clone);
  await git`git init --quiet`;
  await git`git add --all`;
  await git`git -c user.name=test -c user.email=test@example.invalid commit --quiet --message files`;
  return clone;
}

async function installAndRun(rig: Rig, source: string, clone: string) {
  const prefix = join(rig.root, 'prefix');
  const { all } = await shell(rig, rig.cwd)`npm install -g --install-links --prefix ${prefix} ${source}`;
  expect(all).not.toMatch(/EBADENGINE/);
  rmSync(clone, { recursive: true });

  const muster = (...args: string[]) => rig.run([join(prefix, 'bin/muster'), ...args]);
  await muster('run', '-d', '--name', 'first', '--', 'sh', '-c', 'echo installed; exit 5');
  await muster('wait', 'first', '--for', 'exited');
  expect((await muster('read', 'first')).stdout).toBe('installed');
  expect(JSON.parse((await muster('ls', '--json')).stdout)).toMatchObject([{ exitCode: 5 }]);
}

test('a tarball installs outside the checkout, and runs a session', async ({ rig }) => {
  const clone = await freshClone(rig);
  const { all } = await shell(rig, clone)`npm pack --pack-destination ${rig.cwd}`;
  expect(all).not.toMatch(/EBADENGINE/);
  await installAndRun(rig, join(rig.cwd, readdirSync(rig.cwd)[0]), clone);
});

test('a git URL installs outside the checkout, and runs a session', async ({ rig }) => {
  const clone = await freshClone(rig);
  await installAndRun(rig, `git+file://${clone}`, clone);
});

test('npm start opens the board for a user who is not root and has no nats-server', async ({ rig, skip }) => {
  skip(
    process.getuid() !== 0 || !which('apt-get', rig.env.PATH),
    "it takes root on Debian to hide the machine's nats-server",
  );
  const clone = await freshClone(rig);
  // Node and npm may be in root's home, where the user cannot look.
  const tools = join(rig.root, 'tools');
  mkdirSync(tools);
  copyFileSync(process.execPath, join(tools, 'node'));
  cpSync(join(NPM, '../..'), join(tools, 'npm-package'), { recursive: true });
  rig.write(join(tools, 'npm'), `#!/bin/sh\nexec node ${tools}/npm-package/bin/npm-cli.js "$@"\n`, 0o755);
  chmodSync(rig.root, 0o755);
  await execa`chown -R --no-dereference ${NOBODY} ${rig.root}`;

  const hide =
    'for d in /usr/sbin /usr/bin /usr/local/*bin; do [ ! -e $d/nats-server ] || mount --bind /dev/null $d/nats-server; done';
  const start = `${hide}; exec setpriv --reuid=${NOBODY} --regid=${NOBODY} --clear-groups npm start`;
  const env = { ...network, PATH: `${tools}:/usr/bin:/bin`, USER: 'nobody' };
  const terminal = rig.terminal(['unshare', '--mount', 'sh', '-c', start], { cwd: clone, env });
  await terminal.waitFor(() => terminal.output.includes('Getting nats-server'), 240_000);
  await terminal.waitFor(/No sessions/i, 120_000);
  expect(existsSync(rig.home.path('bin/nats-server'))).toBe(true);
  terminal.type('q');
  expect(await terminal.waitForExit()).toMatchObject({ exitCode: 0 });
});
