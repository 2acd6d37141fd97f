/** Turns a journal's files back into lines and screens. */
import { Screen, SCROLLBACK } from '@muster/screen/screen';
import type { JournalFile } from './format.ts';

function play({ entries }: JournalFile, screen: Screen): Screen {
  for (const entry of entries) {
    if (entry.kind === 'output') screen.write(entry.bytes);
    if (entry.kind === 'resize') screen.resize(entry.size);
  }
  return screen;
}

function linesOf(file: JournalFile, withScreen: boolean): string[] {
  if (file.type === 'digest')
    return file.entries.flatMap((entry) => (entry.kind === 'lines' ? entry.lines : []));
  const lines: string[] = [];
  const screen = play(file, new Screen({ ...file.head.size, scrolledOff: (line) => lines.push(line) }));
  if (withScreen) lines.push(...screen.lines());
  screen.dispose();
  return lines;
}

/** The last `limit` lines of the files before `end`, or of all and the last screen. Replays no more than it needs. */
export function history(files: JournalFile[], limit = Infinity, end = files.length): string[] {
  let lines: string[] = [];
  for (const [index, file] of [...files.slice(0, end).entries()].reverse()) {
    if (lines.length >= limit) break;
    lines = linesOf(file, files[index + 1]?.head.gap ?? true).concat(lines);
  }
  return lines.slice(-limit);
}

/** The rows of the last screen. */
export function lastScreen(files: JournalFile[], styled: boolean): string[] {
  const last = files.at(-1);
  if (!last) return [];
  const screen = play(last, new Screen(last.head.size));
  const rows = styled ? screen.styledRows() : screen.frame().lines;
  screen.dispose();
  return rows;
}

/** Brings a fresh screen to where the journal ends. Scrollback from before the last segment loses its colours. */
export function restore(files: JournalFile[], screen: Screen): void {
  const last = files.at(-1);
  if (!last) return;
  screen.resize(last.head.size);
  const earlier = history(files, SCROLLBACK, files.length - 1);
  if (earlier.length > 0) {
    screen.write(Buffer.from(`${earlier.join('\r\n')}${'\n'.repeat(last.head.size.rows)}\x1b[H`));
  }
  play(last, screen);
}
