import { MusterError } from '@muster/protocol/errors';
import { READ } from '@muster/protocol/patience';
import { defineCommand } from '../../command.ts';
import { json } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';
import { task } from '../../tasks/options.ts';
import { patchLines } from '../../workspaces/wording.ts';

export default defineCommand({
  summary: "Print a task's work as a patch",
  description: 'On a terminal, invisible characters are spelled out.',
  examples: { 'muster task diff k3x': 'Read it', 'muster task diff k3x > work.patch': 'Keep it' },
  args: { task },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const diff = await (await connect()).call('tasks.diff', args, READ);
    if (flags.json) return printJson(diff);
    print(process.stdout.isTTY ? patchLines(diff.patch) : diff.patch.replace(/\n$/, ''));
    if (diff.truncated)
      throw new MusterError('failed', "The patch was cut at 8 MB. The task's branch has all of it.");
  },
});
