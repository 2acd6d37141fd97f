import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { Args, Flags } from '../../oclif.ts';
import { duration, json } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { table } from '../../output/table.ts';
import { WRITE } from '../../workspaces/options.ts';

export default defineCommand({
  summary: 'Remove the worktrees of applied and of old tasks, and old prompts and logs',
  description:
    'What is in a worktree is committed first, and work that was not applied keeps its branch. Ignored files go.\nIt exits 3 if a worktree had to stay.',
  examples: {
    'muster task clean --dry-run': 'See what would go',
    'muster task clean k3xq7bw2dm': 'Put aside work that you do not want',
  },
  args: { task: Args.string({ description: 'Only this task, however new' }) },
  flags: {
    'older-than': duration({ summary: 'In place of tasks.keep-worktrees' }),
    'dry-run': Flags.boolean({ summary: 'Only report' }),
    json,
  },
  async run({ args, flags }, { connect }) {
    const request = { ...args, olderThanMs: flags['older-than'], dryRun: flags['dry-run'] };
    const done = await (await connect()).call('tasks.clean', request, WRITE);
    const would = flags['dry-run'] ? 'would be ' : '';
    if (flags.json) printJson(done);
    else if (done.length === 0) note('Nothing to remove.');
    else print(table(done.map(({ task, action, detail }) => [task, would + action, printable(detail)])));
    return done.some(({ action }) => action === 'kept') ? 3 : 0;
  },
});
