import { MusterError } from '@muster/protocol/errors';
import { printableLines } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { ask } from '../../missions/calls.ts';
import { deadlineIn, timeout } from '../../missions/options.ts';
import { Args } from '../../oclif.ts';
import { json } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';
import { sender } from '../../sender.ts';

export default defineCommand({
  summary: 'As the agent on a mission, ask whoever started you, and print the reply',
  description: 'It exits 124 if there is no reply yet. The same command then waits on the same question.',
  examples: { 'muster mission ask "May I drop the v1 endpoint?"': 'Wait up to 90 seconds' },
  args: { text: Args.string({ description: 'The question', required: true }) },
  flags: { timeout, json },
  async run({ args, flags }, { connect }) {
    const deadline = deadlineIn(flags.timeout);
    const { reply } = await ask(await connect(), { ...args, sender: sender() }, { deadline });
    if (!reply)
      throw new MusterError('timeout', 'No reply yet. Run the same command again to go on waiting.');
    return flags.json ? printJson(reply) : print(printableLines(reply.text));
  },
});
