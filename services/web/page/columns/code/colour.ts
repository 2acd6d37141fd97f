/** Syntax colours for the lines of a diff. It is loaded on use, with the grammars. */
import { classHighlighter, highlightCode } from '@lezer/highlight';
import type { Row, Token } from '../review/rows.ts';
import { languageOf } from './languages.ts';

/** A longer side of a hunk stays plain, since parsing it would hold up the terminals. */
const MAX_LENGTH = 100_000;

/** Each side of each hunk is parsed as one text, so that comments and strings can span lines. */
export async function colourRows(path: string, rows: Row[]): Promise<Map<Row, Token[]>> {
  const [language, coloured] = [await languageOf(path), new Map<Row, Token[]>()];
  const hunks: Row[][] = [];
  for (const row of rows) {
    if (row.kind === 'hunk') hunks.push([]);
    else if (row.kind !== 'note') hunks.at(-1)?.push(row);
  }
  const sides = hunks.flatMap((hunk) =>
    ['added', 'removed'].map((other) => hunk.filter(({ kind }) => kind !== other)),
  );
  for (const side of sides) {
    const code = side.map(({ text }) => text).join('\n');
    if (!language || code.length > MAX_LENGTH) continue;
    const lines: Token[][] = [[]];
    highlightCode(
      code,
      language.parser.parse(code),
      classHighlighter,
      (text, classes) => lines.at(-1)?.push({ text, classes }),
      () => lines.push([]),
    );
    side.forEach((row, index) => coloured.set(row, lines[index] ?? []));
  }
  return coloured;
}
