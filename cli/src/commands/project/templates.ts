import { READ } from '@muster/protocol/patience';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { Flags } from '../../oclif.ts';
import { json } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';
import { style } from '../../output/style.ts';
import { outputWidth, table } from '../../output/table.ts';
import { editFile } from '../../workspaces/editor.ts';
import { project, reference } from '../../workspaces/options.ts';

export default defineCommand({
  summary: "List or edit a project's templates for `muster new`",
  examples: {
    'muster project templates': 'List them',
    'muster project templates --edit': 'Change them, or add your own',
  },
  flags: { edit: Flags.boolean({ char: 'e', summary: 'Open them in your editor' }), project, json },
  async run({ flags }, { connect }) {
    const request = { project: reference(flags.project), write: flags.edit };
    const { file, templates } = await (await connect()).call('workspaces.templates', request, READ);
    if (flags.edit) return editFile(file);
    if (flags.json) return printJson(templates);
    print(
      table(
        templates.map(({ name, text }) => [style.bold(printable(name)), printable(text)]),
        outputWidth(),
      ),
    );
  },
});
