import { defineCommand } from '../../command.ts';
import { additions, carryOut } from '../../setup/uninstall.ts';

export default defineCommand({
  summary: 'Remove the pages that `muster skills install` wrote',
  examples: { 'muster skills uninstall': 'One that you have edited stays' },
  run: async (_, { home }) => carryOut(home, await additions(home, 'skills')),
});
