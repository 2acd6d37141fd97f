import { READ } from '@muster/protocol/patience';
import { defineCommand } from '../../command.ts';
import { json } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';
import { section } from '../../review/lines.ts';
import { detailLines } from '../../tasks/detail.ts';
import { task } from '../../tasks/options.ts';
import { nextSteps } from '../../tasks/wording.ts';

export default defineCommand({
  summary: 'Show a task: its prompt, its steps, its answer and its files',
  examples: { 'muster task show k3x': 'The start of an id is enough' },
  args: { task },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const bus = await connect();
    const [found, { steps }] = await Promise.all([
      bus.call('tasks.get', args, READ),
      bus.call('tasks.steps', args, READ),
    ]);
    if (flags.json) printJson({ ...found, steps });
    else print([...detailLines(found, steps), ...section('Next', nextSteps(found))]);
  },
});
