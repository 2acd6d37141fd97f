import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';

export interface UserManager {
  /** Whether it stays when the user logs out. If not, all that runs under it ends then. */
  lingers: boolean;
}

/** The user's own systemd, if one runs. */
export function userManager(env: NodeJS.ProcessEnv = process.env): UserManager | undefined {
  if (!env.XDG_RUNTIME_DIR || !existsSync(join(env.XDG_RUNTIME_DIR, 'systemd', 'private'))) return undefined;
  return { lingers: existsSync(join('/var/lib/systemd/linger', userInfo().username)) };
}
