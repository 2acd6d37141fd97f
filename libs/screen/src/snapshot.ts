/** Output that rebuilds an emulator's state in a fresh terminal of the same size. */
import { Brush } from './brush.ts';
import type { Emulator } from './emulator.ts';
import { type Modes, privateMode } from './modes.ts';
import { CSI, moveTo } from './sequences.ts';
import { rowsOf } from './text.ts';
import { growth } from './widths.ts';
import type { Charset, Grid, Row } from './xterm.ts';

const ORIGIN = 6;
const TAB_WIDTH = 8;

export function snapshot(emulator: Emulator, modes: Modes, history: number): string {
  const { main, grid } = emulator;
  const { cols } = emulator.size;
  const brush = new Brush(emulator.core._oscLinkService);
  const out = [paint(brush, rowsOf(main, Math.max(0, main.ybase - history)), cols)];
  out.push(modes.restoreKitty('main'), savedCursor(brush, main));
  if (grid !== main) {
    // Opening the alternate screen with 1049 saves the cursor, so it is opened from the saved place.
    out.push(cursorAsSaved(brush, main), privateMode(modes.alternate, true), brush.reset());
    out.push(`\x1b(B${CSI}H${CSI}2J`, paint(brush, rowsOf(grid), cols));
    out.push(modes.restoreKitty('alternate'), savedCursor(brush, grid));
  }
  out.push(
    tabStops(grid, cols),
    margins(grid, emulator.size.rows),
    modes.restore(),
    cursor(brush, emulator, modes),
  );
  return out.join('');
}

/** Writes rows one after another, so that those above the screen go to the terminal's own scrollback. */
function paint(brush: Brush, rows: readonly Row[], cols: number): string {
  let out = '';
  for (const [index, row] of rows.entries()) {
    const above = rows[index - 1];
    if (above) out += row.isWrapped ? wrap(brush, above, row, cols) : `${brush.reset()}\r\n`;
    out += brush.exact(row, 0, cols);
  }
  return out + brush.reset();
}

/** A terminal marks a row as continued only when text runs over the edge, so where none does, a space must. */
function wrap(brush: Brush, above: Row, row: Row, cols: number): string {
  const isFull = above.getTrimmedLength() >= cols;
  // The row that a wrap scrolls in takes the pen's background.
  if (isFull && row.getTrimmedLength() >= cols && isSolid(row, cols)) return '';
  const overflow = `${brush.reset()}${isFull ? '' : `${CSI}${cols}G `} \r${CSI}X`;
  if (isFull) return overflow;
  return `${overflow}${CSI}A${CSI}${cols}G${CSI}X${brush.exact(above, cols - 1, cols)}${CSI}B\r`;
}

function isSolid(row: Row, cols: number): boolean {
  for (let col = 0; col < cols; col += row.getWidth(col) || 1) if (!row.hasContent(col)) return false;
  return true;
}

/** Line drawing and the British set are the ones that programs use. */
function designator(charset: Charset): string {
  return charset?.q ? '0' : charset?.['#'] === '£' ? 'A' : 'B';
}

function cursorAsSaved(brush: Brush, grid: Grid): string {
  const place = moveTo(grid.savedX, Math.max(0, grid.savedY - grid.ybase));
  return `${place}${brush.pen(grid.savedCurAttrData)}\x1b(${designator(grid.savedCharset)}`;
}

function savedCursor(brush: Brush, grid: Grid): string {
  return `${cursorAsSaved(brush, grid)}\x1b7\x1b(B`;
}

function tabStops({ tabs }: Grid, cols: number): string {
  const columns = Array.from({ length: cols - 1 }, (_, index) => index + 1);
  if (columns.every((col) => Boolean(tabs[col]) === (col % TAB_WIDTH === 0))) return '';
  return `${CSI}3g${columns.map((col) => (tabs[col] ? `${CSI}${col + 1}G\x1bH` : '')).join('')}`;
}

function margins({ scrollTop, scrollBottom }: Grid, rows: number): string {
  return scrollTop === 0 && scrollBottom === rows - 1 ? '' : `${CSI}${scrollTop + 1};${scrollBottom + 1}r`;
}

/**
 * The cursor and how it writes. No move leaves a cursor about to wrap, or ready to join an accent to the
 * last character. Writing that character again does both.
 */
function cursor(brush: Brush, emulator: Emulator, modes: Modes): string {
  const { grid, core } = emulator;
  const { glevel, _charsets: charsets } = core._charsetService;
  const row = grid.lines.get(grid.ybase + grid.y);
  const y = grid.y - (modes.isSet(ORIGIN) ? grid.scrollTop : 0);
  const last = grid.x - (grid.x > 1 && row.getWidth(grid.x - 1) === 0 ? 2 : 1);
  const writing = (): string =>
    brush.pen(emulator.pen) +
    (modes.insert ? `${CSI}4h` : '') +
    [...'()*+'].map((slot, at) => (charsets[at] ? `\x1b${slot}${designator(charsets[at])}` : '')).join('') +
    ['', '\x0e', '\x1bn', '\x1bo'][glevel];
  if (core._inputHandler._parser.precedingJoinState && last >= 0 && row.hasContent(last)) {
    const cluster = row.getString(last);
    const makeRoom = modes.insert ? `${CSI}${growth(cluster.codePointAt(0) ?? 0, 0).width}P` : '';
    return moveTo(last, y) + makeRoom + writing() + cluster;
  }
  if (grid.x < emulator.size.cols) return moveTo(grid.x, y) + writing();
  return moveTo(last, y) + brush.dip(row, last) + (row.getString(last) || ' ') + writing();
}
