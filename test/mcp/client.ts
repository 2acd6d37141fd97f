/** The SDK's own client, on a rig's `muster mcp`. */
import { execFileSync } from 'node:child_process';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { McpCommand } from '@muster/agents/mcp';
import { expect } from 'vitest';
import { PATIENCE_MS } from '../rig/changes.ts';
import type { Rig } from '../rig/rig.ts';

interface Options {
  /** Without one, the client is outside Muster. */
  session?: string;
  cwd?: string;
  server?: McpCommand;
  name?: string;
}

export async function openClient(
  rig: Rig,
  { session, cwd = rig.cwd, server, name: own = 'test' }: Options = {},
) {
  const env = { ...rig.env, ...(session && { MUSTER_SESSION: session }) };
  const transport = new StdioClientTransport({ command: 'muster', args: ['mcp'], ...server, env, cwd });
  const client = new Client({ name: own, version: '1' });
  await client.connect(transport);

  const attempt = async (name: string, input: Record<string, unknown>, failing: boolean) => {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
    if (isError !== failing) throw new Error(`${name} ${isError ? 'failed' : 'succeeded'}: ${text}`);
    return text;
  };
  return {
    client,
    pid: transport.pid,
    call: (name: string, input = {}) => attempt(name, input, false),
    /** The error of a call that must fail. */
    refusal: (name: string, input = {}) => attempt(name, input, true),
    tools: async () => (await client.listTools()).tools.map(({ name }) => name),
  };
}

/** What a result labels as untrusted. */
export const untrustedPart = (text: string) => /<(untrusted-\w+)>\n([^]*)\n<\/\1>/.exec(text)?.[2];

function commandsBelow(root: number) {
  const table = execFileSync('ps', ['-axww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' });
  const rows = [...table.matchAll(/^ *(\d+) +(\d+) (.*)$/gm)];
  const below = (parent: unknown): string[] =>
    rows.filter((row) => row[2] === String(parent)).flatMap(([, pid, , args = '']) => [args, ...below(pid)]);
  return below(root);
}

/** Waits until the server below a process has left, and its script waits for the next message. */
export async function serverLeaves(root: number) {
  await expect
    .poll(() => commandsBelow(root), { timeout: PATIENCE_MS, interval: 250 })
    .toContain('dd bs=1 count=1');
  expect(commandsBelow(root).filter((line) => /^\S*node .* mcp$/.test(line))).toEqual([]);
}
