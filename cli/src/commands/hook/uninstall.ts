import { defineCommand } from '../../command.ts';
import { refuseInsideAgent } from '../../inside-agent.ts';
import { additions, carryOut } from '../../setup/uninstall.ts';

export default defineCommand({
  summary: 'Remove the hook that `muster hook install` added',
  examples: { 'muster hook uninstall': 'Your own hooks stay' },
  async run(_, { home }) {
    await refuseInsideAgent(home, "change an agent's hooks");
    return carryOut(home, await additions(home, 'hook'));
  },
});
