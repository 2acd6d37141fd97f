import { compact } from '@muster/face/usage';
import { count } from '@muster/face/wording';
import { READ } from '@muster/protocol/patience';
import type { Meter, UsageRow } from '@muster/protocol/tasks';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../command.ts';
import { Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { clockTime } from '../output/clock.ts';
import { print, printJson } from '../output/print.ts';
import { style } from '../output/style.ts';
import { outputWidth, table } from '../output/table.ts';
import { section } from '../review/lines.ts';
import { callerEnv } from '../workspaces/options.ts';

const KEYS = ['day', 'agent', 'project'] as const;
const COLUMNS: Record<string, (row: UsageRow) => number> = {
  TASKS: ({ source, runs }) => (source === 'task' ? runs : 0),
  FAILED: ({ failed }) => failed,
  MINUTES: ({ minutes }) => minutes,
  SESSIONS: ({ source, runs }) => (source === 'session' ? runs : 0),
  INPUT: ({ tokens }) => tokens.input,
  CACHED: ({ tokens }) => tokens.cached,
  OUTPUT: ({ tokens }) => tokens.output,
};

const sums = (rows: UsageRow[]): string[] =>
  Object.values(COLUMNS).map((amount) => compact(rows.reduce((total, row) => total + amount(row), 0)));

function usageTable(rows: UsageRow[], keys: readonly (typeof KEYS)[number][]): string[][] {
  const groups = new Map<string, UsageRow[]>();
  for (const row of rows) {
    const name = keys.map((key) => printable(row[key])).join('\n');
    groups.set(name, [...(groups.get(name) ?? []), row]);
  }
  return [
    [...keys.map((key) => key.toUpperCase()), ...Object.keys(COLUMNS)].map(style.dim),
    ...Array.from(groups, ([name, own]) => [...name.split('\n'), ...sums(own)]),
    ...(groups.size > 1 ? [['total', ...keys.slice(1).map(() => ''), ...sums(rows)].map(style.bold)] : []),
  ];
}

function meterRow({ setting, measure, used, limit, resetsAt }: Meter): string[][] {
  if (used === null) return [];
  const unit = measure === 'five-hour' || measure === 'weekly' ? '%' : '';
  const amount = `${compact(used)}${unit} of ${compact(limit)}${unit}`;
  return [
    [
      printable(setting),
      used >= limit ? style.red(`${amount}, full`) : amount,
      style.dim(resetsAt ? `resets ${clockTime(resetsAt)}` : ''),
    ],
  ];
}

export default defineCommand({
  summary: 'Show what tasks and sessions have used, by day, agent and project, and the budgets',
  description:
    "Budgets count tasks only. All of a session's tokens are shown on the day that it was last active.",
  examples: {
    'muster usage': 'The last seven days',
    'muster usage --days 30 --by project': 'A month, for each project',
  },
  flags: {
    days: Flags.integer({ summary: 'How many days, with today', default: 7, min: 1, max: 366 }),
    by: Flags.string({ summary: 'Add up by these alone', options: KEYS, multiple: true, delimiter: ',' }),
    agent: Flags.string({ summary: "Only this agent's" }),
    project: Flags.string({ char: 'p', summary: "Only in this project, by its folder's name" }),
    json,
  },
  async run({ flags: { days, agent, project, by, json: asJson } }, { connect }) {
    const usage = await (
      await connect()
    ).call('tasks.usage', { days, agent, project, env: callerEnv() }, READ);
    if (asJson) return printJson(usage);
    const keys = KEYS.filter((key) => by?.includes(key) ?? true);
    const { running, queued } = usage.queue;
    print([
      ...(usage.rows.length > 0
        ? table(usageTable(usage.rows, keys), outputWidth())
        : [`Nothing was used in ${count(days, 'day')}.`]),
      ...section('Budgets', table(usage.meters.flatMap(meterRow))),
      ...section('Queue', running + queued > 0 ? [`${running} running, ${queued} waiting`] : []),
    ]);
  },
});
