import type { Bus } from '@muster/bus/client';
import { explainNotice } from '@muster/face/review';
import type { Request } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { READ } from '@muster/protocol/patience';
import type { Explanation } from '@muster/protocol/review';
import { printable, printableLines, revealed } from '@muster/protocol/text';
import { canAsk, confirm } from '../confirm.ts';
import { note } from '../output/print.ts';
import { style } from '../output/style.ts';
import { followTask, mustBeDone } from '../tasks/follow.ts';
import { usageLine } from '../tasks/wording.ts';
import { WRITE } from '../workspaces/options.ts';
import { section } from './lines.ts';

export async function askExplanation(
  bus: Bus,
  request: Request<'workspaces.explain'>,
  yes: boolean,
): Promise<Explanation> {
  let asked = await bus.call('workspaces.explain', request, WRITE);
  if (!asked.task) {
    for (const line of explainNotice(asked)) note(line);
    if (!yes && !canAsk())
      throw new MusterError('refused', 'There is no terminal to ask on. Pass --yes to send that.');
    if (!yes && !(await confirm('Send that?'))) throw new MusterError('refused', 'Nothing was sent.');
    asked = await bus.call('workspaces.explain', { ...request, agreed: true }, WRITE);
  }
  note(`${asked.label} is reading the branch, as task ${asked.task}.`);
  const task = await followTask(bus, String(asked.task), { quiet: true });
  note(usageLine(task));
  mustBeDone(task);
  return bus.call('workspaces.explanation', { task: task.id }, READ);
}

export function explanationLines({ overview, files, claims }: Explanation): string[] {
  return [
    ...section("Overview, in a model's words", printableLines(overview.trim()).split('\n')),
    ...section(
      'Each file',
      files.map(({ path, summary }) => `${style.cyan(revealed(path))}: ${printable(summary)}`),
    ),
    ...section(
      'Claims that the code may not bear out',
      claims.flatMap(({ claim, problem }) => [style.yellow(printable(claim)), `  ${printable(problem)}`]),
    ),
  ];
}
