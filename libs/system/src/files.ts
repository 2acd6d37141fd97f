import { accessSync, constants, readdirSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { isErrno } from '@muster/protocol/errors';

/** What `read` gives, or nothing if the file that it reads is not there. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isErrno(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

export function namesIn(folder: string): string[] {
  return ifPresent(() => readdirSync(folder)) ?? [];
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Finds a program as a shell would, but never in a relative entry of PATH, which a repository could fill. */
export function which(command: string, path = '', cwd = '.'): string | undefined {
  if (command.includes('/')) return [resolve(cwd, command)].find(isExecutable);
  const folders = path.split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, command)).find(isExecutable);
}
