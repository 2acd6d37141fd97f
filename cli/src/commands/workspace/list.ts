import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { knownPulls } from '../../github/ask.ts';
import { pullLabel } from '../../github/wording.ts';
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
    const bus = await connect();
    const all = await bus.call('workspaces.list', { archived: flags.all }, { repeatable: true });
    const pulls = await knownPulls(bus, all);
    if (flags.json) return printJson(all.map((each) => ({ ...each, github: pulls[each.id] ?? null })));
    if (all.length === 0)
      return note('No workspaces. Start one in a repository with `muster new "What to do"`.');
    const rows = all.map((each) => [
      printable(each.project.name),
      style.bold(printable(each.name)),
      phaseLabel(each),
      printable(each.branch ?? ''),
      diffSize(each.diff),
      pullLabel(pulls[each.id]),
      printable(each.blocker ?? each.summary ?? each.title),
    ]);
    print(
      table(
        [['PROJECT', 'NAME', 'PHASE', 'BRANCH', 'DIFF', 'PR', 'ABOUT'].map(style.dim), ...rows],
        outputWidth(),
      ),
    );
    for (const problem of new Set(Object.values(pulls).flatMap((each) => each.problem ?? []))) note(problem);
  },
});
