/** For tests: everything that a terminal remembers, in a form that can be compared. */
import type { Screen } from './screen.ts';
import { rowsOf } from './text.ts';
import { COLOR, type Extended, type Grid, HAS_EXTENDED, type Row } from './xterm.ts';

export function stateOf({ emulator, modes }: Screen): object {
  const { core, grid, main, pen, size } = emulator;
  const style = (fg: number, bg: number, extended?: Extended): string => {
    const rare = bg & HAS_EXTENDED ? extended : undefined;
    const link = core._oscLinkService.getLinkData(rare?.urlId ?? 0);
    const underline = rare && rare._ext >> 26 > 1 ? rare._ext : '';
    return [color(fg), color(bg & ~HAS_EXTENDED), underline, link?.uri].join();
  };
  const cell = (row: Row, col: number): string => {
    if (col > 0 && row.getWidth(col - 1) === 2) return '';
    if (!row.hasContent(col)) return ` :1:${style(0, row.getBg(col) & COLOR)}`;
    return `${row.getString(col)}:${row.getWidth(col)}:${style(row.getFg(col), row.getBg(col), row._extendedAttrs[col])}`;
  };
  const screen = (each: Grid): object => ({
    rows: rowsOf(each).map((row) => Array.from({ length: size.cols }, (_, col) => cell(row, col)).join('|')),
    saved: [
      Math.min(each.savedX, size.cols - 1),
      Math.min(Math.max(0, each.savedY - each.ybase), size.rows - 1),
      style(each.savedCurAttrData.fg, each.savedCurAttrData.bg),
    ],
  });
  return {
    screens: [...new Set([main, grid])].map(screen),
    cursor: [grid.x, grid.y, style(pen.fg, pen.bg, pen.extended)],
    margins: [grid.scrollTop, grid.scrollBottom],
    modes: [modes.restore(), modes.undo(), modes.restoreKitty('main'), modes.kittyFlags],
  };
}

/** A palette colour keeps stray bits of the RGB colour before it. */
function color(word: number): number {
  return ((word & COLOR) >> 24 === 3 ? word : word & ~0xffff00) >>> 0;
}

/** Which rows of the screen continue the row above, as a terminal needs to know when it is resized. */
export function wrapsOf({ emulator: { grid } }: Screen): boolean[] {
  return rowsOf(grid, grid.ybase + 1).map((row) => row.isWrapped);
}
