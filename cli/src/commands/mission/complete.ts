import { defineCommand } from '../../command.ts';
import { Args } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, printJson } from '../../output/print.ts';
import { sender } from '../../sender.ts';
import { insist } from '../../sending.ts';

export default defineCommand({
  summary: 'As the agent on a mission, end it with its result',
  examples: { 'muster mission complete "Done, in two commits. The tests pass."': 'Tell whoever started you' },
  args: { text: Args.string({ description: 'What was done, or why it could not be', required: true }) },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const ended = await insist(await connect(), 'workspaces.complete', { ...args, sender: sender() });
    return flags.json ? printJson(ended) : note(`The mission ${ended.name} is complete.`);
  },
});
