/** Comments on the lines of a diff, and the one prompt that they become. */
import { remarkOn, withoutAttachments } from '@muster/protocol/quoting';
import { revealed } from '@muster/protocol/text';
import type { Row } from './rows.ts';

export interface Comment {
  id: string;
  path: string;
  /** It is on a removed line, so its number is from before the change. */
  removed: boolean;
  line: number;
  code: string;
  text: string;
}

/** As much of a line as a prompt quotes. */
const MAX_QUOTE = 300;

export const lineOf = ({ before, after }: Row): number => after ?? before ?? 0;

/** The row that a comment is about, while the agent goes on editing: the nearest that still reads the same. */
export function anchorOf({ removed, line, code }: Comment, rows: Row[]): Row | undefined {
  const distance = (row: Row): number => Math.abs(lineOf(row) - line);
  return rows
    .filter((row) => row.text === code && lineOf(row) > 0 && (row.kind === 'removed') === removed)
    .sort((a, b) => distance(a) - distance(b))[0];
}

export function promptOf(comments: Comment[], rowsIn: (path: string) => Row[]): string {
  const sorted = comments.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
  const items = sorted.map((comment, index) => {
    const row = anchorOf(comment, rowsIn(comment.path));
    const remark = comment.removed ? ' (a removed line)' : row ? '' : ' (the line has changed since)';
    const place = `${revealed(comment.path)}:${row ? lineOf(row) : comment.line}${remark}`;
    const quote = `${index + 1}. ${place}\n> ${comment.code.trim().slice(0, MAX_QUOTE)}`;
    return [withoutAttachments(quote), ...remarkOn(quote), comment.text.trim()].join('\n');
  });
  return ['I reviewed your changes. Please address each comment, then say what you did.', ...items].join(
    '\n\n',
  );
}
