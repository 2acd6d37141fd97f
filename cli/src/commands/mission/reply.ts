import { defineCommand } from '../../command.ts';
import { mission } from '../../missions/options.ts';
import { Args, Flags } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, printJson } from '../../output/print.ts';
import { sender } from '../../sender.ts';

export default defineCommand({
  summary: 'Answer the question of an agent on a mission',
  description: 'Its parent and you can both answer, and the first answer stands.',
  examples: { 'muster mission reply rate-limits "Keep v1"': 'Answer its one open question' },
  args: { mission, text: Args.string({ description: 'The answer', required: true }) },
  flags: {
    question: Flags.integer({ summary: 'Which one, if several are open', helpValue: 'NUMBER' }),
    json,
  },
  async run({ args, flags }, { connect }) {
    const request = { ...args, question: flags.question, sender: sender() };
    const reply = await (await connect()).call('workspaces.reply', request);
    return flags.json ? printJson(reply) : note(`Question ${reply.answers} has its reply.`);
  },
});
