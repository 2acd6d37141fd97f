import { homedir } from 'node:os';
import { join } from 'node:path';
import { ownBuild } from '@muster/config/builds';
import type { Home } from '@muster/config/home';
import { which } from '@muster/system/files';

export interface ServerEntry {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

/** How another program starts Muster. The name on PATH outlasts an upgrade of Muster or of Node. */
export function musterCommand(): [string, ...string[]] {
  return which('muster', process.env.PATH) ? ['muster'] : [process.execPath, join(ownBuild().folder, 'muster.cjs')];
}

export function serverEntry({ root }: Home): ServerEntry {
  const [command, ...args] = musterCommand();
  const isUsual = root === join(homedir(), '.muster');
  return { command, args: [...args, 'mcp'], ...(!isUsual && { env: { MUSTER_HOME: root } }) };
}
