/** Where everything goes. */
import type { Size } from '@muster/protocol/terminal';
import { type Entry, entriesOf } from './listing.ts';
import { type Board, selectedOf } from './model.ts';
import { rulesOf } from './modes/modes.ts';
import { type Line, span, wrap } from './text.ts';

export interface Area extends Size {
  left: number;
  top: number;
}

export interface Layout {
  /** Between the header and the footer. */
  body: Area;
  /** The lines above the help: a notice, and what the user is typing or being asked. */
  status: Line[];
  entries: Entry[];
  list?: Area;
  /** A title, the preview, and below them the mode's sheet. */
  pane?: Area;
  preview?: Area;
  sheet: Line[];
}

/** From here on, the list and the preview each get a useful width side by side. */
const SIDE_BY_SIDE = 130;
/** A body with fewer rows is all list. */
const ROWS_FOR_PREVIEW = 12;
const LONGEST_NOTICE = 4;
/** Cells left free at each side of the screen. */
export const MARGIN = 1;

const NOTICES = { busy: ['…', 'dim'], done: ['✓', 'green'], error: ['✗', 'red'] } as const;

function statusOf(board: Board): Line[] {
  const { notice, size, mode } = board;
  const width = size.cols - 2 * MARGIN;
  const lines: Line[] = [];
  if (notice) {
    const [sign, tone] = NOTICES[notice.kind];
    const rows = wrap(notice.text.slice(0, 1000), width - 2).slice(0, LONGEST_NOTICE);
    lines.push(...rows.map((row, at) => [span(at === 0 ? `${sign} ` : '  ', tone), ...row]));
  }
  lines.push(...(rulesOf(mode).status?.(board, mode, width) ?? []));
  return lines.length > 0 ? lines.slice(-Math.max(1, size.rows - 3)) : [[]];
}

function split(board: Board, body: Area, lines: number, hasSheet: boolean): Pick<Layout, 'list' | 'pane'> {
  const { cols, rows, top } = body;
  if (!selectedOf(board)) return hasSheet ? { pane: body } : { list: body };
  if (board.zoomed) return { pane: body };
  if (cols >= SIDE_BY_SIDE || (cols >= 100 && rows < ROWS_FOR_PREVIEW)) {
    const width = Math.min(100, Math.max(50, Math.round(cols * 0.39)));
    return { list: { ...body, cols: width }, pane: { ...body, left: width, cols: cols - width } };
  }
  if (hasSheet) return { pane: body };
  if (rows < ROWS_FOR_PREVIEW) return { list: body };
  const height = Math.min(lines, Math.max(Math.floor(rows / 2), rows - 24));
  const below = height + (rows >= 18 ? 1 : 0);
  return { list: { ...body, rows: height }, pane: { ...body, top: top + below, rows: rows - below } };
}

/** The room that a mode's sheet may take: the pane, less its title. */
const roomIn = ({ cols, rows }: Area): Size => ({ cols: cols - 2 * MARGIN - 2, rows: Math.max(0, rows - 1) });

export function layoutOf(board: Board): Layout & { room?: Size } {
  const { size, mode, listed } = board;
  const rules = rulesOf(mode);
  const status = statusOf(board);
  const top = size.rows >= 16 ? 2 : 1;
  const body = { left: 0, top, cols: size.cols, rows: Math.max(0, size.rows - top - status.length - 1) };
  const entries = entriesOf(listed, { gaps: size.rows >= 28 });
  if (rules.page || !board.sessions?.length) return { body, status, entries, sheet: [] };

  const { list, pane } = split(board, body, entries.length, rules.sheet !== undefined);
  if (!pane) return { body, status, entries, list, sheet: [] };
  const room = roomIn(pane);
  const sheet = rules.sheet?.(board, mode, room) ?? [];
  const preview = {
    left: pane.left + MARGIN + 1,
    top: pane.top + 1,
    ...room,
    rows: room.rows - sheet.length,
  };
  return { body, status, entries, list, pane, room, sheet, preview: preview.rows > 2 ? preview : undefined };
}
