import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { json } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';

export default defineCommand({
  summary: 'Show the Telegram bot, its user and its health',
  description: 'It exits 1 while the bot has a problem.',
  examples: { 'muster telegram status': 'Is it paired, and does Telegram answer?' },
  flags: { json },
  async run({ flags }, { connect }) {
    const status = await (await connect()).call('telegram.status', {}, { repeatable: true });
    const { state, bot, user, problem } = status;
    const said = {
      off: 'There is no bot. `muster telegram setup` connects one.',
      pairing: `@${bot} is waiting for its pairing code.`,
      unpaired: `@${bot} was not paired. Run \`muster telegram setup\` again.`,
      paired: `@${bot} is paired with ${user}.`,
    }[state];
    if (flags.json) printJson(status);
    else print([said, ...(problem ? [problem] : [])].map(printable));
    return problem ? 1 : 0;
  },
});
