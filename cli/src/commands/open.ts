import { READ } from '@muster/protocol/patience';
import { defineCommand } from '../command.ts';
import { Args } from '../oclif.ts';
import { json } from '../options.ts';
import { note, printJson } from '../output/print.ts';
import { placeInFile } from '../workspaces/file-place.ts';

export default defineCommand({
  summary: "Show a file in the browser viewer's editor",
  description:
    'The file is text or an image, of up to 5 MB, in a workspace. It opens beside the terminal, and the\nkeyboard stays where it is. If no page is open, it is there when one is.',
  examples: {
    'muster open src/login.ts:42': 'Show a line of code',
    'muster open shots/after.png': 'Show a screenshot',
  },
  args: { file: Args.string({ description: 'A path, with `:LINE` after it for a line', required: true }) },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const place = placeInFile(args.file);
    const shown = await (await connect()).call('workspaces.show', place, READ);
    if (flags.json) printJson(shown);
    else note(`${shown.path} is in the editor of ${shown.name}. \`muster web\` opens the viewer.`);
  },
});
