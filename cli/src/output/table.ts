// Unlike string-width, it builds no segmenter, which alone takes as long as starting Node.
import measure from 'fast-string-truncated-width';

const GAP = '  ';

function cut(line: string, limit: number): string {
  const { index, truncated } = measure(line, { limit, ellipsis: '…' });
  if (!truncated) return line;
  return `${line.slice(0, index)}…${line.includes('\x1b') ? '\x1b[0m' : ''}`;
}

/** Rows as aligned lines, cut at `width`. Cells may hold colour, but other people's text must be `printable`. */
export function table(rows: string[][], width = Infinity): string[] {
  const widths: number[] = [];
  const measured = rows.map((row) =>
    row.map((text, column) => {
      const used = measure(text).width;
      widths[column] = Math.max(widths[column] ?? 0, used);
      return { text, used };
    }),
  );
  return measured.map((row) => {
    const cells = row.map(({ text, used }, column) => text + ' '.repeat((widths[column] ?? 0) - used));
    const line = cells.join(GAP).trimEnd();
    return line.length > width / 2 ? cut(line, width) : line;
  });
}

/** The width to cut at: the terminal's, and none for a pipe. */
export function outputWidth(): number {
  return (process.stdout.isTTY && process.stdout.columns) || Infinity;
}
