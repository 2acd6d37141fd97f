import { defineCommand } from '../../command.ts';
import { refuseInsideAgent } from '../../inside-agent.ts';
import { additions, carryOut } from '../../setup/uninstall.ts';

export default defineCommand({
  summary: 'Remove the entries that `muster mcp install` added',
  examples: { 'muster mcp uninstall': 'Agents in Muster keep the tools' },
  async run(_, { home }) {
    await refuseInsideAgent(home, "change an agent's servers");
    return carryOut(home, await additions(home, 'mcp'));
  },
});
