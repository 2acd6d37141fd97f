/** How the CLI and the board word a task. */
import { compact } from '@muster/face/usage';
import { count } from '@muster/face/wording';
import { countedTokens } from '@muster/protocol/task-states';
import type { Step, Task, TaskDetail, TaskState } from '@muster/protocol/tasks';
import { printable, revealed } from '@muster/protocol/text';
import { age } from '../output/session.ts';
import type { Tone } from '../output/style.ts';

export const TASK_LOOKS: Record<TaskState, { sign: string; tone: Tone }> = {
  queued: { sign: '◌', tone: 'dim' },
  running: { sign: '●', tone: 'cyan' },
  done: { sign: '✓', tone: 'green' },
  failed: { sign: '✗', tone: 'red' },
  timeout: { sign: '✗', tone: 'red' },
  cancelled: { sign: '↯', tone: 'yellow' },
  'over-budget': { sign: '↯', tone: 'yellow' },
};

const STEP_WORDS: Record<Step['kind'], string> = {
  note: '',
  say: 'says: ',
  command: '$ ',
  edit: 'edits ',
  tool: 'uses ',
  error: 'error: ',
};

export const taskState = ({ state, progress }: Task): string => (progress.quiet ? `${state}, quiet` : state);

/** How long it has run. */
export function runTime({ started, ended }: Task, now = Date.now()): string {
  return started ? age(started, ended ? Date.parse(ended) : now) : '';
}

export const stepText = ({ kind, text }: Step): string => STEP_WORDS[kind] + printable(text);

/** With the time since the task's start, such as `1:05`. */
export function stepLine(step: Step, { started }: Task): string {
  const seconds = Math.max(0, Math.floor((Date.parse(step.time) - Date.parse(started ?? step.time)) / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')} ${stepText(step)}`;
}

export function workLabel({ work }: Task): string {
  if (!work) return '';
  const { files, added, removed } = work.size;
  return `${count(files, 'file')} +${added} -${removed}${work.state === 'open' ? '' : `, ${work.state}`}`;
}

export function usageLine(task: Task): string {
  const { agent, model, project, tokens } = task;
  const used = `${compact(countedTokens(tokens))} tokens${tokens.cached > 0 ? ` (and ${compact(tokens.cached)} cached)` : ''}`;
  return printable([taskState(task), agent, model, project, runTime(task), used].filter(Boolean).join(' · '));
}

/** What a person should know before they look at the work. */
export function warningLines({ sensitiveFiles, blockedHosts }: TaskDetail): string[] {
  return [
    ...sensitiveFiles.map(({ path, why }) => `Read before applying: ${revealed(path)} (${why})`),
    ...(blockedHosts.length > 0 ? [`Blocked hosts: ${printable(blockedHosts.join(', '))}`] : []),
  ];
}

export function nextSteps(task: Task): string[] {
  const { id, work } = task;
  if (!work || work.state === 'applied') return [];
  return [
    `${workLabel(task)} on ${work.branch}. \`muster task diff ${id}\` shows the work, and \`muster task apply ${id}\` brings it in.`,
  ];
}
