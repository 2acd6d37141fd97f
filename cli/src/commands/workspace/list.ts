import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { Flags } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { style } from '../../output/style.ts';
import { outputWidth, table } from '../../output/table.ts';
import { diffSize, phaseLabel } from '../../workspaces/wording.ts';

export default defineCommand({
  summary: 'List the workspaces, by project',
  examples: {
    'muster workspace list': 'See what is under way',
    'muster workspace list --all --json': 'With the archived and cleaned ones, for a script',
  },
  flags: { all: Flags.boolean({ char: 'a', summary: 'Include archived and cleaned ones' }), json },
  async run({ flags }, { connect }) {
    const all = await (
      await connect()
    ).call('workspaces.list', { archived: flags.all }, { repeatable: true });
    if (flags.json) return printJson(all);
    if (all.length === 0)
      return note('No workspaces. Start one in a repository with `muster new "What to do"`.');
    const rows = all.map((each) => [
      printable(each.project.name),
      style.bold(printable(each.name)),
      phaseLabel(each),
      printable(each.branch ?? ''),
      diffSize(each.diff),
      printable(each.blocker ?? each.summary ?? each.title),
    ]);
    print(
      table([['PROJECT', 'NAME', 'PHASE', 'BRANCH', 'DIFF', 'ABOUT'].map(style.dim), ...rows], outputWidth()),
    );
  },
});
