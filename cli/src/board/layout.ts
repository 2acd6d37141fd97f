/** Where everything goes. */
import type { Size } from '@muster/protocol/terminal';
import { textOf } from './field.ts';
import { type Entry, entriesOf } from './listing.ts';
import { type Board, selectedOf } from './model.ts';
import { rulesOf } from './modes/modes.ts';
import { type Line, span, wrap } from './text.ts';
import { factsOf } from './views/facts.ts';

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
  /** From the top: a title, the facts, the preview, and the mode's sheet. */
  pane?: Area;
  facts: Line[];
  preview?: Area;
  sheet: Line[];
  /** What the mode's sheet or page may take. */
  room: Size;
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

export function layoutOf(board: Board): Layout {
  const { size, mode, sections } = board;
  const rules = rulesOf(mode);
  const status = statusOf(board);
  const top = size.rows >= 16 ? 2 : 1;
  const body = { left: 0, top, cols: size.cols, rows: Math.max(0, size.rows - top - status.length - 1) };
  const entries = entriesOf(sections, { gaps: size.rows >= 28 });
  const page = { body, status, entries, facts: [], sheet: [], room: { ...roomIn(body), rows: body.rows } };
  const isEmpty = entries.length === 0 && textOf(board.filter) === '' && !rules.sheet;
  if (rules.page || !board.sessions || isEmpty) return page;

  const { list, pane } = split(board, body, entries.length, rules.sheet !== undefined);
  if (!pane) return { ...page, list };
  const [room, item] = [roomIn(pane), selectedOf(board)];
  const sheet = rules.sheet?.(board, mode, room) ?? [];
  const facts = factsOf(board, item, { ...room, rows: room.rows - sheet.length });
  const rows = room.rows - sheet.length - facts.length;
  const preview = { left: pane.left + MARGIN + 1, top: pane.top + 1 + facts.length, cols: room.cols, rows };
  return {
    ...page,
    list,
    pane,
    room,
    facts,
    sheet,
    preview: item?.session && rows > 2 ? preview : undefined,
  };
}
