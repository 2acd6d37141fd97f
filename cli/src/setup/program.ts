import { homedir } from 'node:os';
import { join } from 'node:path';
import type { McpCommand } from '@muster/agents/mcp';
import { ownBuild } from '@muster/config/builds';
import type { Home } from '@muster/config/home';
import { which } from '@muster/system/files';

export const MCP_CLIENTS = ['claude', 'codex', 'gemini', 'opencode', 'cursor'] as const;
export type McpClient = (typeof MCP_CLIENTS)[number];

/** How another program starts Muster. The name on PATH outlasts an upgrade of Muster or of Node. */
export function musterCommand(): [string, ...string[]] {
  return which('muster', process.env.PATH)
    ? ['muster']
    : [process.execPath, join(ownBuild().folder, 'muster.cjs')];
}

export function serverEntry({ root }: Home): McpCommand {
  const [command, ...args] = musterCommand();
  const isUsual = root === join(homedir(), '.muster');
  return { command, args: [...args, 'mcp'], ...(!isUsual && { env: { MUSTER_HOME: root } }) };
}
