import { printable, revealed } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { json } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';
import { shortPath } from '../../output/session.ts';
import { style } from '../../output/style.ts';
import { table } from '../../output/table.ts';
import { section } from '../../review/lines.ts';
import { task } from '../../tasks/options.ts';
import { nextSteps, stepLine, usageLine, warningLines } from '../../tasks/wording.ts';
import { READ } from '../../workspaces/options.ts';
import { diffSize, plainLines } from '../../workspaces/wording.ts';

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
    if (flags.json) return printJson({ ...found, steps });
    const { id, error, prompt, answer, files, root, work, progress } = found;
    const unlogged = progress.steps - steps.length;
    print([
      `${style.bold(id)}  ${usageLine(found)}`,
      `From ${shortPath(root)}${work?.worktree ? `, in ${shortPath(work.worktree)}` : ''}`,
      ...(error ? [style.red(printable(error))] : []),
      ...section('Prompt', prompt ? plainLines(prompt.trim()) : []),
      ...section('Steps', [
        ...steps.map((step) => stepLine(step, found)),
        ...(unlogged > 0 ? [style.dim(`${unlogged} steps are not in the log`)] : []),
      ]),
      ...section('Answer', answer ? plainLines(answer) : []),
      ...section(
        'Files',
        table(files.map((file) => [file.kind, revealed(file.path), diffSize({ ...file, files: 1 })])),
      ),
      ...section('Next', [...warningLines(found).map(style.yellow), ...nextSteps(found)]),
    ]);
  },
});
