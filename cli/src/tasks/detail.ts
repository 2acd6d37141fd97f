import type { Step, TaskDetail } from '@muster/protocol/tasks';
import { printable, printableLines, revealed } from '@muster/protocol/text';
import { shortPath } from '../output/session.ts';
import { style } from '../output/style.ts';
import { table } from '../output/table.ts';
import { section } from '../review/lines.ts';
import { diffSize } from '../workspaces/wording.ts';
import { stepLine, usageLine, warningLines } from './wording.ts';

/** All of a task but its patch. */
export function detailLines(task: TaskDetail, steps: Step[]): string[] {
  const { error, prompt, answer, files, root, work, progress } = task;
  const unlogged = progress.steps - steps.length;
  return [
    usageLine(task),
    `From ${shortPath(root)}${work?.worktree ? `, in ${shortPath(work.worktree)}` : ''}`,
    ...(error ? [style.red(printable(error))] : []),
    ...section('Prompt', prompt ? printableLines(prompt.trim()).split('\n') : []),
    ...section('Steps', [
      ...steps.map((step) => stepLine(step, task)),
      ...(unlogged > 0 ? [style.dim(`${unlogged} steps are not in the log`)] : []),
    ]),
    ...section('Answer', answer ? printableLines(answer).split('\n') : []),
    ...section(
      'Files',
      table(files.map((file) => [file.kind, revealed(file.path), diffSize({ ...file, files: 1 })])),
    ),
    ...section('Look first', warningLines(task).map(style.yellow)),
  ];
}
