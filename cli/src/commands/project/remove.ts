import { defineCommand } from '../../command.ts';
import { Args } from '../../oclif.ts';
import { note } from '../../output/print.ts';
import { reference } from '../../workspaces/options.ts';

export default defineCommand({
  summary: 'Forget a project and its archived workspaces. Its folders stay',
  examples: { 'muster project remove api': 'Stop looking after it' },
  args: { project: Args.string({ description: "A project's name or folder", required: true }) },
  async run({ args }, { connect }) {
    const { name } = await (await connect()).call('workspaces.forget', { project: reference(args.project) });
    note(`Forgot ${name}. Its folders are untouched.`);
  },
});
