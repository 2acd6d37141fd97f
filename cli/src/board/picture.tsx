/**
 * The board as rows of output. Ink lays it out but does not write it: at the full height of a terminal, Ink's own
 * writer clears the screen and the user's scrollback for every frame.
 */
import { CSI } from '@muster/screen/sequences';
import { renderToString } from 'ink';
import { age } from '../output/session.ts';
import { cropScreen } from './crop.ts';
import { type Layout, layoutOf } from './layout.ts';
import { type Board, selectedOf } from './model.ts';
import { App } from './views/app.tsx';

export interface Picture {
  board: Board;
  layout: Layout;
  rows: string[];
}

/** All but the preview. */
export function pictureOf(board: Board): Picture {
  const layout = layoutOf(board);
  const { cols, rows } = board.size;
  const drawn = renderToString(<App board={board} layout={layout} />, { columns: cols }).split('\n');
  return { board, layout, rows: Array.from({ length: rows }, (_, at) => drawn[at] ?? '') };
}

/** The preview is laid over the picture, since it changes far more often and is terminal output already. */
export function withPreview(
  { board, layout: { preview }, rows }: Picture,
  screen: readonly string[],
): string[] {
  if (!preview) return rows;
  const lines = cropScreen(screen, preview, selectedOf(board)?.session?.detail?.options?.at(-1));
  return rows.map((row, at) => {
    const line = lines[at - preview.top];
    return line ? `${row}${CSI}${preview.left + 1}G${line}` : row;
  });
}

/** How long until an age in sight reads differently. Infinite when none is in sight. */
export function untilNextAge({ board, layout: { list, pane, entries } }: Picture): number {
  const inList = entries.slice(board.top, board.top + (list?.rows ?? 0));
  const items = [
    ...inList.map((entry) => ('item' in entry ? entry.item : undefined)),
    pane && selectedOf(board),
  ];
  const alerts = board.mode.kind === 'activity' ? board.alerts.slice(0, 1) : [];
  const running = board.mode.kind === 'tasks' ? board.tasks.filter(({ ended }) => !ended) : [];
  const times = [
    ...items.flatMap((item) => item?.session?.since ?? []),
    ...alerts.map(({ time }) => time),
    ...running.flatMap(({ started }) => started ?? []),
  ];
  const waits = times.map((time) => {
    const unit = { m: 60_000, h: 3_600_000, d: 86_400_000 }[age(time, board.now).slice(-1)] ?? 1000;
    return unit - (Math.max(0, board.now - Date.parse(time)) % unit);
  });
  return Math.min(...waits);
}
