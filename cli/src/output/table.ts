import cliTruncate from 'cli-truncate';
import stringWidth from 'string-width';

const GAP = '  ';

/** Rows as aligned lines, cut at `width`. Cells may hold colour, but other people's text must be `printable`. */
export function table(rows: string[][], width = Infinity): string[] {
  const widths: number[] = [];
  const measured = rows.map((row) =>
    row.map((text, column) => {
      const used = stringWidth(text);
      widths[column] = Math.max(widths[column] ?? 0, used);
      return { text, used };
    }),
  );
  return measured.map((row) => {
    const cells = row.map(({ text, used }, column) => text + ' '.repeat((widths[column] ?? 0) - used));
    const line = cells.join(GAP).trimEnd();
    return line.length > width / 2 ? cliTruncate(line, width) : line;
  });
}

/** The width to cut at: the terminal's, and none for a pipe. */
export function outputWidth(): number {
  return (process.stdout.isTTY && process.stdout.columns) || Infinity;
}
