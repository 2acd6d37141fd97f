import { READ } from '@muster/protocol/patience';
import { defineCommand } from '../command.ts';
import { Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { print, printJson } from '../output/print.ts';
import { outputWidth } from '../output/table.ts';
import { askExplanation, explanationLines } from '../review/explain.ts';
import { reviewLines } from '../review/lines.ts';
import { base, callerEnv, gitPlace, workspace } from '../workspaces/options.ts';

export default defineCommand({
  summary: 'Show a branch for review: its story, where to look first, and its files',
  examples: {
    'muster review': 'From the merge base to the working tree',
    'muster review login --diff | less': 'With the changes of each file that is not folded',
    'muster review --explain': "With an agent's overview, and the claims that it doubts",
  },
  args: { workspace },
  flags: {
    diff: Flags.boolean({ summary: 'Also show the changed lines' }),
    explain: Flags.boolean({
      summary: 'Have a read-only task explain the branch. It says what it sends first',
    }),
    agent: Flags.string({ summary: 'Who explains, in place of review.agent', dependsOn: ['explain'] }),
    yes: Flags.boolean({ char: 'y', summary: 'Send the branch without being asked' }),
    base,
    json,
  },
  async run({ args, flags }, { connect }) {
    const bus = await connect();
    const { path } = await gitPlace(bus, args.workspace);
    const request = { path, base: flags.base, hunks: flags.diff, env: callerEnv() };
    const review = await bus.call('workspaces.review', request, READ);
    const explanation = flags.explain
      ? await askExplanation(bus, { ...request, agent: flags.agent }, flags.yes)
      : undefined;
    if (flags.json) printJson({ ...review, explanation });
    else
      print([...reviewLines(review, outputWidth()), ...(explanation ? explanationLines(explanation) : [])]);
  },
});
