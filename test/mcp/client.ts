/** The SDK's own client, on a rig's `muster mcp`. */
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { McpCommand } from '@muster/agents/mcp';
import type { Rig } from '../rig/rig.ts';

interface Options {
  /** Without one, the client is outside Muster. */
  session?: string;
  cwd?: string;
  server?: McpCommand;
}

export async function openClient(rig: Rig, { session, cwd = rig.cwd, server }: Options = {}) {
  const env = { ...rig.env, ...(session && { MUSTER_SESSION: session }) };
  const transport = new StdioClientTransport({ command: 'muster', args: ['mcp'], ...server, env, cwd });
  const client = new Client({ name: 'test', version: '1' });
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
