import { defineCommand } from '../../command.ts';
import { additions, carryOut } from '../../setup/uninstall.ts';

export default defineCommand({
  summary: 'Remove the hook that `muster hook install` added',
  examples: { 'muster hook uninstall': 'Your own hooks stay' },
  run: async (_, { home }) => carryOut(home, await additions(home, 'hook')),
});
