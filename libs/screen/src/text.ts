/** Rows as plain text. */
import type { Frame } from '@muster/protocol/terminal';
import { DIM, type Grid, type Row } from './xterm.ts';

export function rowsOf(grid: Grid, from = grid.ybase, to = grid.lines.length): Row[] {
  return Array.from({ length: to - from }, (_, index) => grid.lines.get(from + index));
}

export function rowText(row: Row): string {
  return row.translateToString(true).trimEnd();
}

/** What the cell before the cursor holds. */
export function textBefore({ lines, ybase, x, y }: Grid): string {
  const row = lines.get(ybase + y);
  return x > 0 ? row.getString(x - (row.getWidth(x - 1) === 0 ? 2 : 1)) : '';
}

/** One string for each line that the program wrote, however many rows it wrapped over. */
export function joinWrapped(rows: readonly Row[]): string[] {
  const lines: string[] = [];
  for (const row of rows)
    lines.push((row.isWrapped ? (lines.pop() ?? '') : '') + row.translateToString(true));
  return lines.map((line) => line.trimEnd());
}

/** The faint parts of a row, counted in characters of its text, which is `length` long. */
export function dimSpans(row: Row, rowIndex: number, length: number): Frame['dim'] {
  const spans: Frame['dim'] = [];
  for (let col = 0, at = 0; at < length && col < row.length; col += row.getWidth(col) || 1) {
    const next = at + (row.getString(col).length || 1);
    if (row.getBg(col) & DIM) {
      const last = spans.at(-1);
      if (last?.[2] === at) last[2] = next;
      else spans.push([rowIndex, at, next]);
    }
    at = next;
  }
  return spans;
}
