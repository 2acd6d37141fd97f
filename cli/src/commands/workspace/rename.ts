import { defineCommand } from '../../command.ts';
import { Args } from '../../oclif.ts';
import { note } from '../../output/print.ts';
import { namedWorkspace, reference } from '../../workspaces/options.ts';

export default defineCommand({
  summary: 'Give a workspace a new name. Its branch and its folder keep theirs',
  examples: { 'muster workspace rename flaky-login-test login': 'Make it shorter to type' },
  args: { workspace: namedWorkspace, name: Args.string({ description: 'Its new name', required: true }) },
  async run({ args }, { connect }) {
    const request = { workspace: reference(args.workspace), name: args.name };
    note(`It is now ${(await (await connect()).call('workspaces.update', request)).name}.`);
  },
});
