import { rowsOf } from './text.ts';
import type { Grid } from './xterm.ts';

/**
 * Runs a resize, and leaves the cursor at the same character of its line, however that is now wrapped.
 * Terminals do so, and shells count on it when they redraw. xterm.js keeps the cursor's column.
 */
export function keepingCursor(grid: Grid, resize: () => void): void {
  const { lines } = grid;
  let index = grid.ybase + grid.y;
  let offset = grid.x;
  while (index > 0 && lines.get(index).isWrapped) offset += cellsUsed(grid, --index);
  const first = lines.get(index);

  resize();

  index = rowsOf(grid, 0).indexOf(first);
  if (index === -1) return;
  while (index + 1 < lines.length && lines.get(index + 1).isWrapped && offset >= cellsUsed(grid, index)) {
    offset -= cellsUsed(grid, index++);
  }
  if (index < grid.ybase) return;
  grid.y = index - grid.ybase;
  const row = lines.get(index);
  // Only after a full row is the cursor about to wrap.
  grid.x = Math.min(offset, row.getTrimmedLength() === row.length ? row.length : row.length - 1);
}

/** Of a row that wraps. Its last cell is empty when a wide character did not fit. */
function cellsUsed({ lines }: Grid, index: number): number {
  const row = lines.get(index);
  const isShort = row.getTrimmedLength() < row.length && lines.get(index + 1).getWidth(0) === 2;
  return row.length - Number(isShort);
}
