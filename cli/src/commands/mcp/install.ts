import { defineCommand } from '../../command.ts';
import { refuseInsideAgent } from '../../inside-agent.ts';
import { Args } from '../../oclif.ts';
import { installServer } from '../../setup/install.ts';
import { MCP_CLIENTS, type McpClient } from '../../setup/program.ts';

export default defineCommand({
  summary: "Give an agent Muster's tools when it runs outside Muster too",
  description:
    "It adds one entry to the agent's own configuration. For Gemini CLI it installs the extension.",
  examples: { 'muster mcp install claude': 'For Claude Code, in any terminal or editor' },
  args: {
    agent: Args.string({ description: MCP_CLIENTS.join(', '), options: [...MCP_CLIENTS], required: true }),
  },
  async run({ args }, { home }) {
    await refuseInsideAgent(home, "change an agent's servers");
    return installServer(home, args.agent as McpClient);
  },
});
