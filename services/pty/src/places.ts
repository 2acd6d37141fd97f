import { hash } from 'node:crypto';
import { join } from 'node:path';
import type { Home } from '@muster/config/home';

/** Where one terminal's files are. */
export interface Places {
  folder: string;
  record: string;
  journal: string;
  /** The named pipe on which the wrapper reports. */
  pipe: string;
  exitCode: string;
  beacon: string;
  sshAgent: string;
}

export const terminalsFolder = (home: Home): string => home.data('pty');

export function placesOf(home: Home, id: string): Places {
  const folder = join(terminalsFolder(home), id);
  // A socket's path has no room for a whole id.
  const short = hash('sha256', id).slice(0, 11);
  return {
    folder,
    record: join(folder, 'terminal.json'),
    journal: join(folder, 'journal'),
    pipe: join(folder, 'pipe'),
    exitCode: join(folder, 'exit-code'),
    beacon: home.socket(`t-${short}`),
    sshAgent: home.socket(`a-${short}`),
  };
}
