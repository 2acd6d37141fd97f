import { compact } from '@muster/face/usage';
import { READ } from '@muster/protocol/patience';
import type { TaskState } from '@muster/protocol/tasks';
import { countedTokens } from '@muster/protocol/task-states';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { Flags } from '../../oclif.ts';
import { json, moment } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { age } from '../../output/session.ts';
import { style } from '../../output/style.ts';
import { outputWidth, table } from '../../output/table.ts';
import { runTime, TASK_LOOKS, taskState, workLabel } from '../../tasks/wording.ts';

const HEAD = ['TASK', 'STATE', 'AGENT', 'PROJECT', 'AGE', 'RAN', 'TOKENS', 'WORK', 'PROMPT'];

export default defineCommand({
  summary: 'List tasks, newest first',
  examples: {
    'muster task list': 'The latest',
    'muster task list --open': 'Those whose work waits for review',
  },
  flags: {
    open: Flags.boolean({ summary: 'Only those whose work waits for review' }),
    state: Flags.string({
      summary: 'Only in this state',
      options: Object.keys(TASK_LOOKS),
      multiple: true,
      delimiter: ',',
    }),
    agent: Flags.string({ summary: "Only this agent's" }),
    project: Flags.string({ char: 'p', summary: "Only in this project, by its folder's name" }),
    since: moment({ summary: 'Only newer than this' }),
    limit: Flags.integer({ char: 'n', summary: 'The most to show', default: 20, min: 1, max: 10_000 }),
    json,
  },
  async run({ flags: { json: asJson, state, ...filter } }, { connect }) {
    const request = { ...filter, states: state as TaskState[] | undefined };
    const { tasks, total } = await (await connect()).call('tasks.list', request, READ);
    if (asJson) return printJson(tasks);
    if (total === 0) return note('No tasks. `muster delegate AGENT PROMPT` starts one.');
    const rows = tasks.map((task) => [
      task.id,
      style[TASK_LOOKS[task.state].tone](taskState(task)),
      task.agent,
      printable(task.project),
      age(task.created),
      runTime(task),
      compact(countedTokens(task.tokens)),
      workLabel(task),
      task.title,
    ]);
    print(table([HEAD.map(style.dim), ...rows], outputWidth()));
    if (total > tasks.length) note(`${total - tasks.length} more. --limit shows them.`);
  },
});
