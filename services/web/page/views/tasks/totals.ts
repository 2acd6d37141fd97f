/** Usage rows, summed for the charts. */
import { countedTokens } from '@muster/protocol/task-states';
import type { UsageRow } from '@muster/protocol/tasks';

export interface Bar {
  label: string;
  /** Tokens for each agent, in the order given. */
  parts: number[];
  total: number;
}

function barOf(label: string, rows: UsageRow[], agents: string[]): Bar {
  const parts = agents.map((agent) =>
    rows.reduce((sum, row) => sum + (row.agent === agent ? countedTokens(row.tokens) : 0), 0),
  );
  return { label, parts, total: parts.reduce((sum, part) => sum + part, 0) };
}

/** Each of the last days, empty ones too. `last` is today where Muster runs. */
export function byDay(rows: UsageRow[], agents: string[], last: string, days: number): Bar[] {
  return Array.from({ length: days }, (_, index) => {
    const day = new Date(Date.parse(last) - (days - 1 - index) * 86_400_000).toISOString().slice(0, 10);
    return barOf(
      day,
      rows.filter((row) => row.day === day),
      agents,
    );
  });
}

/** The largest first. */
export function byProject(rows: UsageRow[], agents: string[]): Bar[] {
  return [...new Set(rows.map(({ project }) => project))]
    .map((project) =>
      barOf(
        project,
        rows.filter((row) => row.project === project),
        agents,
      ),
    )
    .sort((a, b) => b.total - a.total);
}

/** The least round number that holds a value, for the top of an axis. */
export function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 10)));
  return unit * ([1, 2, 3, 4, 6, 8].find((step) => step * unit >= value) ?? 10);
}
