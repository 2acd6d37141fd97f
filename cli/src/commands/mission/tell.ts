import { defineCommand } from '../../command.ts';
import { tell } from '../../missions/calls.ts';
import { mission } from '../../missions/options.ts';
import { Args } from '../../oclif.ts';
import { json } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';
import { sender } from '../../sender.ts';
import { describePrompt } from '../../sending.ts';

export default defineCommand({
  summary: 'Give the agent on a mission more to do',
  description:
    'It goes in as with `muster send`, and makes a completed mission active again.\nAn agent can tell only one that it started.',
  examples: { 'muster mission tell rate-limits "Add a test for the burst case"': 'As soon as it is free' },
  args: { mission, text: Args.string({ description: 'The prompt', required: true }) },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const prompt = await tell(await connect(), { ...args, sender: sender() });
    return flags.json ? printJson(prompt) : print(describePrompt(prompt));
  },
});
