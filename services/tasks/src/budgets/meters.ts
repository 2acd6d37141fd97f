/** What the budgets allow, as pure functions of the settings, the tasks and the time. */
import type { Settings } from '@muster/config/setting-table';
import { describeSetting } from '@muster/config/settings';
import { countedTokens } from '@muster/protocol/task-states';
import type { Meter, Task } from '@muster/protocol/tasks';
import type { UsageWindow } from '@muster/protocol/usage';
import type { Allowance } from '../job.ts';

export type Counted = Pick<Task, 'agent' | 'project' | 'state' | 'started' | 'ended' | 'tokens'>;

export interface Books {
  settings: Settings;
  tasks: Counted[];
  now: number;
}

const DAILY = ['runs', 'tokens', 'minutes'] as const;
/** The least and the most minutes that each window may have, since makers differ a little. */
const WINDOWS = { 'five-hour': [1, 1439], weekly: [6 * 1440, 8 * 1440] } as const;

const WORDS: Record<Meter['measure'], string> = {
  runs: ' tasks today',
  tokens: ' tokens today',
  minutes: ' minutes today',
  'five-hour': '% of its five-hour window',
  weekly: '% of its weekly window',
};

export function localDay(time: number | string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** A task counts on the day that it ends. One that never left the queue does not count. */
export function dayOf({ started, ended }: Counted, now: number): string | undefined {
  return ended && !started ? undefined : localDay(ended ?? now);
}

export function minutesOf({ started, ended }: Counted, now: number): number {
  return started ? Math.max(0, (ended ? Date.parse(ended) : now) - Date.parse(started)) / 60_000 : 0;
}

/** Those of one agent, or of `all`, in one project or in every one. */
export function metersOf(
  { settings, tasks, now }: Books,
  agent: string,
  project: string | null,
  windows: UsageWindow[] = [],
): Meter[] {
  const name = project?.toLowerCase();
  const today = localDay(now);
  const own = tasks.filter(
    (task) =>
      (agent === 'all' || task.agent === agent) &&
      (!name || task.project.toLowerCase() === name) &&
      dayOf(task, now) === today,
  );
  const sum = (amount: (task: Counted) => number): number =>
    own.reduce((total, task) => total + amount(task), 0);
  const used = {
    runs: own.length,
    tokens: sum(({ tokens }) => countedTokens(tokens)),
    minutes: sum((task) => minutesOf(task, now)),
  };
  const midnight = new Date(new Date(now).setHours(24, 0, 0, 0)).toISOString();

  const readings: Pick<Meter, 'measure' | 'used' | 'resetsAt'>[] = DAILY.map((measure) => ({
    measure,
    used: used[measure],
    resetsAt: midnight,
  }));
  for (const measure of agent === 'all' ? [] : (['five-hour', 'weekly'] as const)) {
    const window = windows.find(
      ({ minutes }) => WINDOWS[measure][0] <= minutes && minutes <= WINDOWS[measure][1],
    );
    readings.push({ measure, used: window?.usedPercent ?? null, resetsAt: window?.resetsAt ?? null });
  }
  return readings.flatMap((reading) => {
    const setting = `budgets.${name ? `projects.${name}.` : ''}${agent}.${reading.measure}` as const;
    const limit = settings[setting] ?? (name ? 'none' : describeSetting(setting).default);
    return typeof limit === 'number' ? { setting, agent, project, limit, ...reading } : [];
  });
}

/** Every budget that a task of this agent in this project counts against. */
export function metersFor(
  books: Books,
  agent: string,
  project: string | null,
  windows: UsageWindow[] = [],
): Meter[] {
  const scopes = project === null ? [null] : [null, project];
  return scopes.flatMap((scope) => [agent, 'all'].flatMap((whose) => metersOf(books, whose, scope, windows)));
}

/** The budgets that a task goes on using while it runs. */
export const isSpent = ({ measure }: Meter): boolean => measure === 'tokens' || measure === 'minutes';

/** Why no task may start or go on, by the full budget that resets last. */
export function refusalOf(meters: Meter[]): string | null {
  const full = meters.filter(({ used, limit }) => used !== null && used >= limit);
  const [meter] = full.sort((a, b) => (b.resetsAt ?? '').localeCompare(a.resetsAt ?? ''));
  if (!meter) return null;
  const { agent, project, measure, used, limit, resetsAt, setting } = meter;
  const who = `${agent === 'all' ? 'The agents have' : `${agent} has`} used`;
  const reset = resetsAt
    ? ` It resets at ${new Date(resetsAt).toTimeString().slice(0, 5)} on ${localDay(resetsAt)}.`
    : '';
  return `${who} ${Math.floor(used ?? 0)}${WORDS[measure]}, and the budget${project ? ` for ${project}` : ''} is ${limit} (${setting}).${reset}`;
}

export function allowanceOf(meters: Meter[]): Allowance {
  const left = (measure: Meter['measure'], unit: number): number | null => {
    const amounts = meters.flatMap((meter) =>
      meter.measure === measure ? (meter.limit - (meter.used ?? 0)) * unit : [],
    );
    return amounts.length > 0 ? Math.min(...amounts) : null;
  };
  return { tokens: left('tokens', 1), ms: left('minutes', 60_000) };
}
