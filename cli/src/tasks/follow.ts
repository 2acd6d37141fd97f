import type { Bus } from '@muster/bus/client';
import { type ErrorCode, MusterError } from '@muster/protocol/errors';
import { READ } from '@muster/protocol/patience';
import { isActive } from '@muster/protocol/task-states';
import type { TaskDetail, TaskState } from '@muster/protocol/tasks';
import { printableLines } from '@muster/protocol/text';
import { note, print, printJson } from '../output/print.ts';
import { age } from '../output/session.ts';
import { nextSteps, stepLine, usageLine, warningLines } from './wording.ts';

const LONGEST_CALL_MS = 30_000;
const FAULTS: Partial<Record<TaskState, ErrorCode>> = {
  failed: 'failed',
  cancelled: 'failed',
  timeout: 'timeout',
  'over-budget': 'refused',
};

/** Shows a task's steps on standard error until it ends. It goes on through a restart of the service. */
export async function followTask(
  bus: Bus,
  id: string,
  { quiet = false, timeout = Infinity } = {},
): Promise<TaskDetail> {
  const deadline = performance.now() + timeout;
  const tell = (line: string): void => (quiet ? undefined : note(line));
  for (let [after, wasQuiet] = [0, false]; ;) {
    const waitMs = Math.ceil(Math.max(0, Math.min(LONGEST_CALL_MS, deadline - performance.now())));
    const { steps, task } = await bus.call(
      'tasks.steps',
      { task: id, after, waitMs },
      { ...READ, timeoutMs: waitMs + 10_000 },
    );
    for (const step of steps) tell(stepLine(step, task));
    if (!isActive(task)) return bus.call('tasks.get', { task: task.id }, READ);
    const { quiet: isQuiet, last } = task.progress;
    if (isQuiet && !wasQuiet && last)
      tell(`Quiet for ${age(last.time)}. \`muster task cancel ${task.id}\` stops it.`);
    [after, wasQuiet] = [after + steps.length, isQuiet];
    if (waitMs === 0)
      throw new MusterError('timeout', `Task ${task.id} is still ${task.state}, and goes on.`);
  }
}

/** Throws unless the task is done, with the exit code that fits. */
export function mustBeDone({ id, state, error }: TaskDetail): void {
  const fault = FAULTS[state];
  if (fault) throw new MusterError(fault, `Task ${id} did not finish. ${error ?? ''}`.trim());
}

/** The answer goes to standard output, and all else to standard error. */
export function printOutcome(task: TaskDetail, json: boolean): void {
  if (json) printJson(task);
  else if (task.answer) print(printableLines(task.answer));
  for (const line of [usageLine(task), ...warningLines(task), ...nextSteps(task)]) note(line);
  mustBeDone(task);
}
