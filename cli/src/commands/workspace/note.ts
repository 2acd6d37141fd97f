import { defineCommand } from '../../command.ts';
import { Args, Flags } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, printJson } from '../../output/print.ts';
import { reference, workspaceFlag } from '../../workspaces/options.ts';

export default defineCommand({
  summary: 'Add a note to a workspace',
  examples: {
    'muster workspace note "The retry hides a race" --tags bug,later': 'Keep a finding, with tags',
  },
  args: { text: Args.string({ description: 'The note', required: true }) },
  flags: {
    tags: Flags.string({ summary: 'Tags, with commas between them', helpValue: 'A,B' }),
    workspace: workspaceFlag,
    json,
  },
  async run({ args, flags }, { connect }) {
    const request = {
      workspace: reference(flags.workspace),
      text: args.text,
      tags: flags.tags?.match(/[^\s,#]+/g) ?? [],
    };
    const added = await (await connect()).call('workspaces.note', request);
    if (flags.json) return printJson(added);
    note(`Added note ${added.number}.`);
  },
});
