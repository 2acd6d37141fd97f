/** Which columns a place has, in what order and how wide. Pure: `store.ts` keeps the result. */
import type { Session } from '@muster/protocol/sessions';

export type Params = Record<string, string | number | undefined>;

export interface Column {
  /** Its kind, with its session for a terminal: a place has one column of each other kind. */
  key: string;
  kind: string;
  params: Params;
  /** Set once the user has resized it. Until then it shares the spare room. */
  width?: number | undefined;
}

export interface Layout {
  columns: Column[];
  /** The sessions whose terminal the user closed. Every other gets one. */
  closed: string[];
  /** The key of the column that has the focus, or that a phone shows. */
  active?: string | undefined;
}

export const [MIN_WIDTH, MAX_WIDTH] = [280, 2400];

export function columnOf(kind: string, params: Params = {}): Column {
  return { key: kind === 'terminal' ? `terminal ${params.session}` : kind, kind, params };
}

/** A stored layout, brought up to date with the sessions that there are now. */
export function arranged(
  stored: Layout | undefined,
  sessions: readonly Pick<Session, 'id' | 'created'>[],
): Layout {
  const ids = sessions.toSorted((a, b) => a.created.localeCompare(b.created)).map(({ id }) => id);
  const closed = stored?.closed.filter((id) => ids.includes(id)) ?? [];
  const kept =
    stored?.columns.filter(
      ({ kind, params }) => kind !== 'terminal' || ids.includes(String(params.session)),
    ) ?? [];
  const added = ids
    .filter((id) => !closed.includes(id))
    .map((session) => columnOf('terminal', { session }))
    .filter(({ key }) => !kept.some((column) => column.key === key));
  const columns = [...kept, ...added];
  return { columns, closed, active: (columns.find(({ key }) => key === stored?.active) ?? columns[0])?.key };
}

export function opened(layout: Layout, column: Column): Layout {
  const isOpen = layout.columns.some(({ key }) => key === column.key);
  return {
    ...layout,
    columns: isOpen
      ? changed(layout, column.key, { params: column.params }).columns
      : [...layout.columns, column],
    closed: layout.closed.filter((id) => id !== column.params.session),
  };
}

export function changed(layout: Layout, key: string, change: Partial<Column>): Layout {
  return {
    ...layout,
    columns: layout.columns.map((each) => (each.key === key ? { ...each, ...change } : each)),
  };
}

/** Its neighbour becomes the active one. */
export function closed(layout: Layout, key: string): Layout {
  const at = layout.columns.findIndex((column) => column.key === key);
  const column = layout.columns[at];
  if (!column) return layout;
  const columns = layout.columns.toSpliced(at, 1);
  return {
    columns,
    closed: column.kind === 'terminal' ? [...layout.closed, String(column.params.session)] : layout.closed,
    active: layout.active === key ? (columns[at] ?? columns.at(-1))?.key : layout.active,
  };
}

export function moved(layout: Layout, key: string, to: number): Layout {
  const column = layout.columns.find((each) => each.key === key);
  const others = layout.columns.filter((each) => each !== column);
  return column ? { ...layout, columns: others.toSpliced(Math.max(0, to), 0, column) } : layout;
}
