/** Delegated tasks: those that run, then those that wait for review, then the rest. */
import { isActive } from '@muster/protocol/task-states';
import type { Task } from '@muster/protocol/tasks';
import { runTime, stepText, TASK_LOOKS, taskState, usageLine, workLabel } from '../../tasks/wording.ts';
import { ask } from '../keys/binding.ts';
import { type Board, BROWSE, enter, say, submit } from '../model.ts';
import { fit, gap, type Line, span, spread } from '../text.ts';
import { keyOf, type ModeRules } from './rules.ts';
import { pagerStep, within } from './scroll.ts';

export type TasksMode = { kind: 'tasks'; selected?: string };

/** The title, and a blank line. */
const HEAD = 2;

export const awaitsReview = ({ work }: Task): boolean => work?.state === 'open';

const rank = (task: Task): number =>
  task.state === 'running' ? 0 : isActive(task) ? 1 : awaitsReview(task) ? 2 : 3;

export const byAttention = (a: Task, b: Task): number =>
  rank(a) - rank(b) || b.created.localeCompare(a.created);

const placeOf = ({ tasks }: Board, { selected }: TasksMode): number =>
  Math.max(
    0,
    tasks.findIndex(({ id }) => id === selected),
  );

function taskLines(task: Task, isSelected: boolean, now: number, width: number): Line[] {
  const { sign, tone } = TASK_LOOKS[task.state];
  const { last, quiet } = task.progress;
  const lead = [span(isSelected ? '❯ ' : '  ', 'bold'), span(`${sign} `, tone), span(task.title, 'bold')];
  const latest = isActive(task) ? (last ? stepText(last) : '') : (task.error ?? '');
  const work = span(workLabel(task), task.work?.sensitive && awaitsReview(task) ? 'yellow' : 'dim');
  const facts = isActive(task) ? [taskState(task), task.agent, task.project].join(' · ') : usageLine(task);
  return [
    spread(lead, [gap(2), work, span(isActive(task) ? runTime(task, now) : '', 'dim')], width),
    fit([gap(4), span(facts, quiet ? 'yellow' : 'dim'), gap(2), span(latest)], width),
  ];
}

export const tasks: ModeRules<TasksMode> = {
  press(board, mode, press, room) {
    const [key, at] = [keyOf(press), placeOf(board, mode)];
    const task = board.tasks[at];
    if (key === 'T' || key === 'q') return enter(board, BROWSE);
    if (key === 'enter' && task)
      return submit(board, { kind: 'task', errand: { do: 'show', task: task.id } }, 'Reading the task');
    if (key === 'x' && task) {
      if (!isActive(task)) return say(board, 'error', 'That task has already ended.');
      const job = { kind: 'task', errand: { do: 'cancel', task: task.id } } as const;
      return ask(
        board,
        `Cancel "${task.title.slice(0, 60)}"? Its work so far is kept.`,
        'cancel it',
        job,
        'Cancelling',
      );
    }
    const next = within(at + pagerStep(key, Math.floor(room.rows / 2)), board.tasks.length, 1);
    return enter(board, { ...mode, selected: board.tasks[next]?.id });
  },
  hints(board, mode) {
    const task = board.tasks[placeOf(board, mode)];
    if (!task) return [['esc', 'back', true]];
    return [
      ['enter', awaitsReview(task) ? 'review' : 'show'],
      ...(isActive(task) ? [['x', 'cancel'] as const] : []),
      ['↑↓', 'move'],
      ['esc', 'back', true],
    ];
  },
  page(board, mode, { cols, rows }) {
    const [at, height] = [placeOf(board, mode), Math.max(0, rows - HEAD)];
    const fitting = Math.max(1, Math.floor(height / 2));
    const from = within(at - Math.floor(fitting / 2), board.tasks.length, fitting);
    const lines = board.tasks
      .slice(from, from + fitting)
      .flatMap((task, index) => taskLines(task, from + index === at, board.now, cols));
    if (lines.length === 0)
      lines.push(fit([span('No tasks. `muster delegate AGENT PROMPT` starts one.', 'dim')], cols));
    return [
      fit([span('Tasks', 'bold')], cols),
      [],
      ...Array.from({ length: height }, (_, row) => lines[row] ?? []),
    ];
  },
};
