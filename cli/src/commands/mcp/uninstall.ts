import { defineCommand } from '../../command.ts';
import { additions, carryOut } from '../../setup/uninstall.ts';

export default defineCommand({
  summary: 'Remove the entries that `muster mcp install` added',
  examples: { 'muster mcp uninstall': 'Agents in Muster keep the tools' },
  run: async (_, { home }) => carryOut(home, await additions(home, 'mcp')),
});
