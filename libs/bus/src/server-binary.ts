import { delimiter } from 'node:path';
import type { Home } from '@muster/config/home';
import { MusterError } from '@muster/protocol/errors';
import { which } from '@muster/system/files';

/** Where packages put it, which is often not on a user's PATH. */
const USUAL_FOLDERS = ['/usr/local/sbin', '/usr/sbin', '/sbin', '/opt/homebrew/bin', '/usr/local/bin'];

/** Where Muster keeps a nats-server that it has fetched. */
export const fetchedServer = (home: Home): string => home.path('bin', 'nats-server');

/** The nats-server of the `bus.server` setting, else the first one found. */
export function findServer(home: Home, setting: string): string | undefined {
  if (!setting)
    return which('nats-server', [process.env.PATH, ...USUAL_FOLDERS, home.path('bin')].join(delimiter));
  if (which(setting)) return setting;
  throw new MusterError(
    'failed',
    `${setting} is not a program. Correct it, or run \`muster config unset bus.server\`.`,
  );
}
