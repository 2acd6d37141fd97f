import { defineCommand } from '../../command.ts';
import { note } from '../../output/print.ts';

export default defineCommand({
  summary: 'Stop the Telegram bot, and delete its token, its pairing and the files that it received',
  examples: { 'muster telegram unpair': 'Turn Telegram off' },
  async run(_, { connect }) {
    await (await connect()).call('telegram.unpair', {}, { timeoutMs: 60_000 });
    note('Telegram is off. The bot itself stays until you delete it at @BotFather.');
  },
});
