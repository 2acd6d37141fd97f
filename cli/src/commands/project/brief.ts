import { READ } from '@muster/protocol/patience';
import { printableLines } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { Args, Flags } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { editFile } from '../../workspaces/editor.ts';
import { project, reference } from '../../workspaces/options.ts';

export default defineCommand({
  summary: "Show or change a project's brief, which each of its agents is given",
  examples: {
    'muster project brief "Never push. Run npm test before each commit."': 'Set it',
    'muster project brief --edit': 'Open it in your editor',
  },
  args: { text: Args.string({ description: 'The new brief' }) },
  flags: { edit: Flags.boolean({ char: 'e', summary: 'Open it in your editor' }), project, json },
  async run({ args, flags }, { connect }) {
    const [bus, where] = [await connect(), { project: reference(flags.project) }];
    if (args.text !== undefined) await bus.call('workspaces.configure', { ...where, brief: args.text }, READ);
    const brief = await bus.call('workspaces.brief', where, READ);
    if (flags.edit) return editFile(brief.file);
    if (flags.json) return printJson(brief);
    if (args.text !== undefined) return note('Saved. Agents that start from now on are given it.');
    return brief.text
      ? print(printableLines(brief.text))
      : note('No brief. `muster project brief --edit` writes one.');
  },
});
