import { delimiter } from 'node:path';

const ADDED = /^(npm_.+|INIT_CWD|NODE|COLOR)$/;

/**
 * `npm start` adds variables and PATH entries that belong to Muster's checkout. Sessions inherit this
 * process's environment, and there they would steer the user's own npm and hide their own tools.
 */
export function undoNpmStart(env: NodeJS.ProcessEnv): void {
  if (env.npm_package_name !== 'muster' || env.npm_lifecycle_event !== 'start') return;
  const folders = (env.PATH ?? '').split(delimiter);
  env.PATH = folders
    .slice(folders.findIndex((folder) => folder.endsWith('node-gyp-bin')) + 1)
    .join(delimiter);
  if (env.INIT_CWD) process.chdir(env.INIT_CWD);
  for (const name of Object.keys(env)) if (ADDED.test(name)) delete env[name];
}
