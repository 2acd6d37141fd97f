import { defineCommand } from '../../command.ts';
import { Args, Flags } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { table } from '../../output/table.ts';
import { findWorkspace, reference, workspaceFlag } from '../../workspaces/options.ts';
import { noteRow } from '../../workspaces/wording.ts';

export default defineCommand({
  summary: "List or search a workspace's notes, or delete one",
  examples: {
    'muster workspace notes race --tag bug': 'Find some',
    'muster workspace notes --delete 2': 'Delete the second',
  },
  args: { text: Args.string({ description: 'Only notes that hold this, in any letter case' }) },
  flags: {
    tag: Flags.string({ summary: 'Only notes with this tag' }),
    delete: Flags.integer({
      summary: 'Delete the note with this number',
      helpValue: 'NUMBER',
      exclusive: ['tag'],
    }),
    workspace: workspaceFlag,
    json,
  },
  async run({ args, flags }, { connect }) {
    const bus = await connect();
    if (flags.delete !== undefined) {
      const gone = await bus.call('workspaces.unnote', {
        workspace: reference(flags.workspace),
        number: flags.delete,
      });
      return flags.json ? printJson(gone) : note(`Deleted: ${gone.text}`);
    }
    const [words, tag] = [args.text?.toLowerCase() ?? '', flags.tag?.toLowerCase().replace(/^#/, '')];
    const { notes } = await findWorkspace(bus, flags.workspace);
    const found = notes.filter(
      ({ text, tags }) => text.toLowerCase().includes(words) && (!tag || tags.includes(tag)),
    );
    if (flags.json) return printJson(found);
    if (found.length === 0)
      note(notes.length > 0 ? 'No note matches.' : 'No notes. `muster workspace note` adds one.');
    print(table(found.map(noteRow)));
  },
});
