import { MusterError } from '@muster/protocol/errors';
import { defineCommand } from '../command.ts';
import { note } from '../output/print.ts';

export default defineCommand({
  summary: 'Try Muster on recordings of real agents, with no agent and no key',
  description:
    'It opens the board of a throwaway Muster, apart from your own, and deletes it when you leave.\nAnswer a session that needs you, from the board or attached, and its recording goes on.',
  examples: { 'muster demo': 'Look around' },
  async run(_, { home, openBoard }) {
    if (!process.stdin.isTTY || !process.stdout.isTTY) {
      throw new MusterError('usage', 'The demo opens the board, which needs a terminal. Run it in one.');
    }
    note('Starting a demo. Its agents are recordings.');
    const { withDemo } = await import('../demo/stage.ts');
    await withDemo(home, (target) => openBoard({ target, banner: 'Demo: recordings' }));
    note('The demo is over, and nothing of it is left. `muster run claude` starts a real agent.');
  },
});
