import { defineCommand } from '../command.ts';
import { note } from '../output/print.ts';
import { start } from '../start/start.ts';

export default defineCommand({
  summary: 'Start Muster, and wait until it is ready',
  description: 'Any other command starts it too.',
  examples: { 'muster up': 'Start the bus and the services' },
  async run(_, { home }) {
    await start(home);
    note('Muster is running.');
  },
});
