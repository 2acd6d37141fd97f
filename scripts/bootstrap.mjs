// Installs the build tools if they are missing or stale, then builds. It runs first in a fresh clone, and
// inside npm's own install from a git URL, so it has no dependencies.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const cwd = fileURLToPath(new URL('..', import.meta.url));

// A global install passes its flags down, and they would send the tools to the global folder.
const env = { ...process.env, npm_config_global: 'false', npm_config_location: 'project' };

/** @type {(command: string, ...args: string[]) => void} */
const run = (command, ...args) => {
  // Standard output is left to npm, which prints the tarball's name there.
  const { status } = spawnSync(command, args, { cwd, env, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
};

/** @type {(path: string) => number} */
const changedAt = (path) => statSync(cwd + path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const installing = ['install', 'ci'].includes(process.env.npm_command ?? '');
const stale = !installing && changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json');
if (stale || !changedAt('node_modules/esbuild')) {
  // Unlike `npm ci`, this keeps what is already there. It follows the lockfile, and does not write it.
  run(
    'npm',
    'install',
    '--no-save',
    '--ignore-scripts',
    '--include=dev',
    '--no-audit',
    '--no-fund',
    '--no-dry-run',
  );
}
run(process.execPath, '--import', 'tsx', 'scripts/build.ts');
