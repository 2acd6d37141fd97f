/** `muster mcp`: the bundle that the `muster` program loads in place of the CLI's. */
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { Bus } from '@muster/bus/client';
import { ownBuild } from '@muster/config/builds';
import { Home } from '@muster/config/home';
import { settingsOrDefaults } from '@muster/config/settings';
import { messageOf } from '@muster/protocol/errors';
import { undoNpmStart } from '../npm-start.ts';
import { note } from '../output/print.ts';
import { MCP_CLIENTS } from '../setup/program.ts';
import { INSTRUCTIONS } from './instructions.ts';
import { Lifetime } from './lifetime.ts';
import type { Tool } from './tool.ts';
import { missionTools } from './tools/missions.ts';
import { sendPrompt, sessionTools } from './tools/sessions.ts';
import { skillTools } from './tools/skills.ts';
import { taskTools } from './tools/tasks.ts';
import { workspaceTools } from './tools/workspaces.ts';

export async function main(): Promise<void> {
  undoNpmStart(process.env);
  const lifetime = new Lifetime();
  const sender = { session: process.env.MUSTER_SESSION || undefined, agent: true };
  const settings = (): ReturnType<typeof settingsOrDefaults> => settingsOrDefaults(new Home(), note);

  // Not before a tool needs it: a client that only starts must not start Muster.
  let connecting: Promise<Bus> | undefined;
  const connect = (): Promise<Bus> =>
    (connecting ??= import('../start/connect.ts')
      .then((module) => module.connect(new Home()))
      .catch((error: unknown) => {
        connecting = undefined;
        throw error;
      }));

  const createServer = (): McpServer => {
    const server = new McpServer(
      { name: 'muster', version: ownBuild().version },
      { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
    );
    const optional: Record<string, Tool> = settings()['mcp.send-prompt'] ? { send_prompt: sendPrompt } : {};
    const tools: Record<string, Tool> = {
      ...taskTools,
      ...sessionTools,
      ...workspaceTools,
      ...missionTools,
      ...skillTools,
      ...optional,
    };
    for (const [name, { description, input, readOnly = false, run }] of Object.entries(tools)) {
      const config = { description, inputSchema: input, annotations: { readOnlyHint: readOnly } };
      server.registerTool(name, config, async (given, { mcpReq: { signal } }) => {
        const client = MCP_CLIENTS.find((id) =>
          server.server.getClientVersion()?.name.toLowerCase().includes(id),
        );
        const text = await lifetime.during(
          run(given as never, { connect, sender, settings, client, signal }),
        );
        return { content: [{ type: 'text', text }] };
      });
    }
    return server;
  };
  serveStdio(createServer, {
    transport: new StdioServerTransport(lifetime.input),
    onerror: (error) => note(`muster: ${messageOf(error)}`),
  });
}
