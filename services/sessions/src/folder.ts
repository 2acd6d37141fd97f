import { realpathSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Input } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { ifPresent } from '@muster/system/files';

function assertFolder(path: string): string {
  const found = isAbsolute(path) && ifPresent(() => statSync(path));
  if (found && found.isDirectory()) return path;
  const fault = found ? 'is not a folder' : isAbsolute(path) ? 'does not exist' : 'is not an absolute path';
  throw new MusterError('not-found', `${path} ${fault}. Create the folder, or choose another with --cwd.`);
}

/**
 * Where a session runs, or nothing if it should get a scratch folder. An agent loose in the home folder can
 * read every key in it, so it runs there only when the user names it.
 */
export function chooseFolder(
  { program, cwd, caller }: Input<'sessions.launch'>,
  userHome: string,
): string | undefined {
  if (cwd) return assertFolder(cwd);
  const folder = assertFolder(caller?.cwd ?? userHome);
  const atHome = realpathSync(folder) === ifPresent(() => realpathSync(userHome));
  return program.kind === 'agent' && atHome ? undefined : folder;
}
