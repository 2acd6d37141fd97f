import { defineCommand } from '../../command.ts';
import { Flags } from '../../oclif.ts';
import { duration, json } from '../../options.ts';
import { followTask, printOutcome } from '../../tasks/follow.ts';
import { task } from '../../tasks/options.ts';

export default defineCommand({
  summary: "Follow a task's steps to its end, and print its answer",
  description: 'It exits as `muster delegate` does.',
  examples: { 'muster task wait k3x --timeout 5m': 'Give up after five minutes, while the task goes on' },
  args: { task },
  flags: {
    timeout: duration({ summary: 'How long to wait' }),
    quiet: Flags.boolean({ char: 'q', summary: 'Do not show the steps' }),
    json,
  },
  async run({ args, flags }, { connect }) {
    printOutcome(await followTask(await connect(), args.task, flags), flags.json);
  },
});
