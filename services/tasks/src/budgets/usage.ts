import type { Input, Output } from '@muster/protocol/catalog';
import type { UsageRow } from '@muster/protocol/tasks';
import { projectOf } from '../repository/snapshot.ts';
import type { Scope } from '../scope.ts';
import { dayOf, localDay, metersOf, minutesOf } from './meters.ts';
import { sessionsSince } from './windows.ts';

/** Adds up the rows of one day, agent, project and source. The latest day comes first. */
function merged(rows: UsageRow[]): UsageRow[] {
  const sums = new Map<string, UsageRow>();
  for (const row of rows) {
    const key = JSON.stringify([row.day, row.agent, row.project, row.source]);
    const sum = sums.get(key);
    if (!sum) sums.set(key, structuredClone(row));
    else {
      for (const name of ['runs', 'failed', 'minutes'] as const) sum[name] += row[name];
      for (const name of ['input', 'cached', 'output'] as const) sum.tokens[name] += row.tokens[name];
    }
  }
  return [...sums]
    .sort(([a, one], [b, other]) => other.day.localeCompare(one.day) || a.localeCompare(b))
    .map(([, row]) => row);
}

async function sessionRows({ context }: Scope, since: number): Promise<UsageRow[]> {
  const sessions = await sessionsSince(context, since);
  const projects = new Map<string, string>();
  for (const path of new Set(sessions.map(({ cwd }) => cwd))) {
    const checkout = await context.bus.call('git.locate', { path }, { repeatable: true });
    projects.set(path, projectOf(checkout?.main ?? path));
  }
  return sessions.map(({ agent, cwd, time, usage: { tokens } }) => {
    return {
      day: localDay(time),
      agent,
      project: projects.get(cwd) ?? '',
      source: 'session',
      runs: 1,
      failed: 0,
      minutes: 0,
      tokens,
    };
  });
}

export async function usage(scope: Scope, request: Input<'tasks.usage'>): Promise<Output<'tasks.usage'>> {
  const { ledger, agents } = scope;
  const books = scope.books();
  const { settings, now } = books;
  const since = new Date(now).setHours(24 * (1 - request.days), 0, 0, 0);
  const wanted = ({ agent, project }: { agent: string; project: string | null }): boolean =>
    [undefined, agent].includes(request.agent?.toLowerCase()) &&
    (project === null || [undefined, project.toLowerCase()].includes(request.project?.toLowerCase()));

  const taskRows = ledger.all().flatMap((task): UsageRow[] => {
    const { agent, project, tokens, state } = task;
    const day = dayOf(task, now);
    if (!day || day < localDay(since)) return [];
    const failed = Number(state === 'failed' || state === 'timeout');
    return [{ day, agent, project, source: 'task', runs: 1, failed, minutes: minutesOf(task, now), tokens }];
  });
  const { ready } = agents.survey(await agents.environment(request.env), settings);
  const windows = await agents.windows(ready);
  const projects = new Set(
    Object.keys(settings).flatMap((name) => /^budgets\.projects\.(.+)\.[^.]+\.[^.]+$/.exec(name)?.[1] ?? []),
  );
  const meters = [null, ...projects].flatMap((project) =>
    [...windows.keys(), 'all'].flatMap((agent) => metersOf(books, agent, project, windows.get(agent))),
  );
  const active = ledger.active();
  const running = active.filter(({ state }) => state === 'running').length;
  return {
    rows: merged([...taskRows, ...(await sessionRows(scope, since))].filter(wanted)),
    meters: meters.filter(wanted),
    windows: [...windows].flatMap(([agent, own]) => own.map((window) => ({ agent, ...window }))),
    queue: {
      running,
      queued: active.length - running,
      parallel: settings['tasks.parallel'],
      perAgent: settings['tasks.parallel-per-agent'],
    },
  };
}
