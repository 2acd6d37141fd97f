/** What a task can see of the machine. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { listedVariables } from '@muster/agents/headless/login';
import type { Home } from '@muster/config/home';
import type { Settings } from '@muster/config/setting-table';
import { itemsIn } from '@muster/config/setting-types';
import { MusterError } from '@muster/protocol/errors';
import { which } from '@muster/system/files';
import { canonical, isWithin } from '@muster/system/paths';
import type { Site } from '../job.ts';

type Env = Record<string, string>;

/** Where people and their programs keep things. The rest of the machine can be read. */
const PRIVATE = [
  '/home',
  '/root',
  '/Users',
  '/tmp',
  '/var/tmp',
  '/run/user',
  '/run/secrets',
  '/mnt',
  '/media',
  '/Volumes',
];

/** Version managers, which would not find their folders from a throwaway home. */
const TOOLCHAINS = {
  ASDF_DATA_DIR: '.asdf',
  MISE_DATA_DIR: '.local/share/mise',
  NVM_DIR: '.nvm',
  PYENV_ROOT: '.pyenv',
  RBENV_ROOT: '.rbenv',
  RUSTUP_HOME: '.rustup',
  VOLTA_HOME: '.volta',
};

/** These name something that the task must then be able to read. */
const PATHS = [
  'JAVA_HOME',
  'GOROOT',
  'HOMEBREW_PREFIX',
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'REQUESTS_CA_BUNDLE',
];
const PLAIN_VARIABLES = ['USER', 'LOGNAME', 'SHELL', 'LANG', 'LC_*', 'TZ'];

/** The sandbox takes any other path for a pattern. */
export const isPlain = (path: string): boolean => !/[*?[\]]/.test(path);

/** A folder, or if the sandbox cannot name it, the nearest above it that it can. */
function cover(path: string): string {
  const above = isPlain(path) ? path : dirname(path.replace(/([*?[\]]).*/s, '$1'));
  if (above !== '/') return above;
  throw new MusterError('refused', `The sandbox cannot hide ${path}. Move it to a folder with a plain name.`);
}

/** All that a program needs beside it: its tree of packages, or else its folder. */
function installOf(program: string): string[] {
  return [program, /^.*?\/node_modules(?=\/)/.exec(program)?.[0] ?? dirname(program)];
}

interface Request {
  home: Home;
  settings: Settings;
  env: Env;
  /** The agent's, with links resolved. */
  program: string;
  /** The caller's checkouts, whose ignored files may be secrets. */
  checkouts: string[];
}

export function planWalls({
  home,
  settings,
  env,
  program,
  checkouts,
}: Request): Omit<Site, 'origin'> & { env: Env } {
  const user = env.HOME || homedir();
  const listed = (text: string): string[] => itemsIn(text).map((path) => canonical(path.replace(/^~/, user)));
  const own = [home.root, ...checkouts].map(canonical);
  const hidden = [...[...PRIVATE, user].map(canonical), ...own, ...listed(settings['sandbox.hidden'])].map(
    cover,
  );

  const toolchains = Object.entries(TOOLCHAINS)
    .map(([name, folder]) => [name, env[name] || join(user, folder)] as const)
    .filter(([, folder]) => existsSync(folder));
  const named = { ...Object.fromEntries(toolchains), ...listedVariables(env, PATHS) };
  const path = (env.PATH ?? '').split(':').filter((folder) => isAbsolute(folder));
  const nodes = [process.execPath, which('node', env.PATH) ?? []].flat().map(canonical);
  const tools = [
    ...path,
    ...Object.values(named),
    ...nodes.flatMap((node) => [node, join(node, '../../lib/node_modules')]),
  ]
    .filter((tool) => isAbsolute(tool) && existsSync(tool))
    .map(canonical)
    .filter(
      (tool) => ![...own, ...listed(settings['sandbox.hidden'])].some((folder) => isWithin(tool, folder)),
    );
  // What is found by rule never opens a whole hidden folder, as `PATH=$HOME` would.
  const found = [...tools, ...installOf(program)].filter(
    (tool) => !hidden.some((folder) => isWithin(folder, tool)),
  );
  const readable = [...found, ...listed(settings['sandbox.readable'])].filter(isPlain);

  const passed = listedVariables(env, [...PLAIN_VARIABLES, ...itemsIn(settings['sandbox.pass-env'])]);
  return {
    path: path.join(':'),
    hidden: [...new Set(hidden)],
    readable: [...new Set(readable)],
    env: { ...named, ...passed },
  };
}
