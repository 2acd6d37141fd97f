import { defineCommand } from '../../command.ts';
import { json } from '../../options.ts';
import { note, printJson } from '../../output/print.ts';
import { task } from '../../tasks/options.ts';
import { nextSteps, usageLine } from '../../tasks/wording.ts';
import { WRITE } from '../../workspaces/options.ts';

export default defineCommand({
  summary: 'Stop a task, or take it off the queue. Its work so far is kept',
  examples: { 'muster task cancel k3xq7bw2dm': 'Stop it, and all that it started' },
  args: { task },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const ended = await (await connect()).call('tasks.cancel', args, WRITE);
    if (flags.json) return printJson(ended);
    for (const line of [usageLine(ended), ...nextSteps(ended)]) note(line);
  },
});
