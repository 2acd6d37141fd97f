/** Gives an agent Muster's MCP server for one launch, beside the servers that it already has. */
import { join } from 'node:path';
import type { Variables } from './installed.ts';
import type { Manifest } from './manifest.ts';

export interface McpCommand {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

interface Injection {
  args: string[];
  env: Record<string, string>;
}

/**
 * Claude Code and Gemini CLI begin a first turn without waiting for a server and its instructions. So one's hook
 * prints this at its start and after a clear or a compaction, and the other's extension has it as its context file.
 */
export const INTRO = `The user runs their coding agents with Muster. Through its MCP server you can delegate a sandboxed task to another agent, get a second opinion, start a workspace, talk to a parent or child agent on a mission, and alert the user. Before you do, read the short page on it with the skills tool, or \`muster skills list\` and \`muster skills get NAME\`.`;

/** A session gets these after its launch is planned. */
const LATE_VARIABLES = ['MUSTER_HOME', 'MUSTER_SESSION'];

/** The server of a build, under the script that lets it leave memory between calls. */
export function sessionServer(build: string): McpCommand {
  const args = [join(build, 'hooks', 'mcp.sh'), process.execPath, join(build, 'muster.cjs'), 'mcp'];
  return { command: '/bin/sh', args };
}

/** Codex hands a server only the variables that are named, and a task needs its agent's login. No value is shown. */
function codexFlags({ command, args }: McpCommand, env: Variables): string[] {
  const names = [...new Set([...Object.keys(env), ...LATE_VARIABLES])].filter((name) => /^\w+$/.test(name));
  const fields = Object.entries({ command, args, env_vars: names });
  return ['-c', `mcp_servers.muster={${fields.map(([key, value]) => `${key}=${JSON.stringify(value)}`)}}`];
}

function opencodeVariables({ command, args }: McpCommand, env: Variables): Record<string, string> {
  try {
    const config = JSON.parse(env.OPENCODE_CONFIG_CONTENT || '{}') as { mcp?: object };
    const mcp = { ...config.mcp, muster: { type: 'local', command: [command, ...args] } };
    return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, mcp }) };
  } catch {
    // JSON with comments is left as the user wrote it, as it is for the hooks.
    return {};
  }
}

export function injectMcp(
  { mcp: route }: Manifest,
  server: McpCommand | undefined,
  env: Variables,
): Injection {
  if (!server || route === 'none') return { args: [], env: {} };
  if (route === 'codex') return { args: codexFlags(server, env), env: {} };
  if (route === 'opencode') return { args: [], env: opencodeVariables(server, env) };
  const config = JSON.stringify({ mcpServers: { muster: server } });
  return { args: route.map((arg) => arg.split('{config}').join(config)), env: { MUSTER_INTRO: INTRO } };
}
