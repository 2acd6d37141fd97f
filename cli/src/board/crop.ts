/** Fits a session's screen into the preview, so that the part that matters is in sight. */
import type { Size } from '@muster/protocol/terminal';
import { printable } from '@muster/protocol/text';
import { CSI } from '@muster/screen/sequences';
import { type Glyph, glyphsOf, joinGlyphs, sumWidths, take, wrapGlyphs } from './text.ts';

interface Cell extends Glyph {
  /** The SGR sequences in force, back to the last reset. */
  pen: string;
}

const SGR = /(\x1b\[[\d;:]*m)/;
const RESET = `${CSI}0m`;
const WORDS = /[\p{L}\p{N}]/u;
/** A row with nothing in it but the sides of boxes. */
const EMPTY = /^[\s│┃║]*$/;
/** Rows kept below the last option of a dialog, where agents say which keys it takes. */
const BELOW_OPTIONS = 3;

function cellsOf(row: string): Cell[] {
  let pen = '';
  return row.split(SGR).flatMap((part, index) => {
    if (index % 2 === 0) return glyphsOf(printable(part)).map((glyph) => ({ ...glyph, pen }));
    pen = part === RESET ? '' : part.startsWith(`${CSI}0;`) ? part : pen + part;
    return [];
  });
}

/** The rows of the last screen. Most are the same in the next, and measuring them is the cost of a preview. */
let measured = new Map<string, Cell[]>();

function measure(screen: readonly string[]): Cell[][] {
  measured = new Map(screen.map((row) => [row, measured.get(row) ?? cellsOf(row)]));
  return screen.map((row) => measured.get(row) ?? []);
}

function draw(cells: readonly Cell[]): string {
  const runs = cells.map(
    ({ text, pen }, at) => (pen === (cells[at - 1]?.pen ?? '') ? '' : RESET + pen) + text,
  );
  return runs.join('') + (cells.at(-1)?.pen ? RESET : '');
}

/** Shortens runs of padding or of a rule, from the right, so that a border or a status at the far end stays. */
function squeeze(cells: readonly Cell[], width: number): Cell[] {
  let excess = sumWidths(cells) - width;
  const indent = cells.findIndex(({ text }) => text !== ' ');
  const isSpare = ({ text }: Cell, at: number): boolean =>
    /^[ ─-▟]$/.test(text) && at > indent && cells[at - 1]?.text === text && cells[at + 1]?.text === text;
  const kept = cells.toReversed().filter((cell, back) => {
    return !(isSpare(cell, cells.length - 1 - back) && excess-- > 0);
  });
  return kept.reverse();
}

/** Words that are still past the edge go on to more rows. */
function narrow(cells: Cell[], width: number): Cell[][] {
  const row = sumWidths(cells) > width ? squeeze(cells, width) : cells;
  const first = take(row, width);
  const rows = WORDS.test(joinGlyphs(row.slice(first.length))) ? wrapGlyphs(row, width) : [first];
  return rows.map((each) => take(each, width));
}

/**
 * At most `size` of a screen: its end, or the part that ends just below `anchor`, the text of a dialog's last
 * option. Blank rows give way first.
 */
export function cropScreen(screen: readonly string[], size: Size, anchor?: string): string[] {
  const parsed = measure(screen).map((cells) => ({ cells, text: joinGlyphs(cells) }));
  const used = parsed.slice(
    parsed.findIndex(({ text }) => text.trim()),
    parsed.findLastIndex(({ text }) => text.trim()) + 1,
  );
  const anchored = anchor ? used.findLastIndex(({ text }) => text.includes(anchor.slice(0, 20))) : -1;
  const rows = used.flatMap(({ cells, text }, at) =>
    narrow(cells, size.cols).map((row) => ({ row, isEmpty: EMPTY.test(text), isAnchor: at === anchored })),
  );
  const closer = rows.filter(({ isEmpty }, at) => !isEmpty || !rows[at - 1]?.isEmpty);
  const closest = rows.filter(({ isEmpty }) => !isEmpty);
  const isRoomy = size.rows >= 20;
  const kept = [rows, closer].find(({ length }) => length <= size.rows) ?? (isRoomy ? closer : closest);
  const below = Math.min(BELOW_OPTIONS, Math.floor(size.rows / 6));
  const wanted = anchored === -1 ? Infinity : kept.findLastIndex(({ isAnchor }) => isAnchor) + 1 + below;
  const end = Math.min(kept.length, Math.max(size.rows, wanted));
  return kept.slice(Math.max(0, end - size.rows), end).map(({ row }) => draw(row));
}
