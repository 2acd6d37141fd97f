/** Cuts git's patch of a whole branch into each file's part. */
import type { FileDiff } from '@muster/protocol/git';

export interface AddedLine {
  number: number;
  text: string;
}

const NAMED_ESCAPES = 'abtnvfr';

/** A path as git writes it in a header when `core.quotePath` is off. */
function quoted(path: string): string {
  const escaped = path.replace(/["\\\0-\x1f\x7f]/g, (special) => {
    const code = special.charCodeAt(0);
    if (special === '"' || special === '\\') return `\\${special}`;
    return `\\${NAMED_ESCAPES[code - 7] ?? code.toString(8).padStart(3, '0')}`;
  });
  return escaped === path ? path : `"${escaped}"`;
}

/** Gives a file's hunks, or null if the patch does not reach it. */
export function indexPatch(patch: string): (file: FileDiff) => string | null {
  const parts = new Map<string, string>();
  // A file's own lines all start with a sign or a space, so none can pass for a header.
  for (const part of `\n${patch}`.split('\ndiff --git ').slice(1)) {
    const header = part.slice(0, part.indexOf('\n'));
    const start = part.indexOf('\n@@ ');
    // A file that became a link has two parts.
    const hunks = [parts.get(header), start >= 0 && part.slice(start + 1).replace(/\n$/, '')];
    parts.set(header, hunks.filter(Boolean).join('\n'));
  }
  return ({ path, from }) => parts.get(`${quoted(`a/${from ?? path}`)} ${quoted(`b/${path}`)}`) ?? null;
}

export function addedLines(hunks: string): AddedLine[] {
  const added: AddedLine[] = [];
  let number = 0;
  for (const line of hunks.split(/\r?\n|\r$/)) {
    if (line.startsWith('@@')) number = Number(/\+(\d+)/.exec(line)?.[1]);
    else if (line.startsWith('+')) added.push({ number: number++, text: line.slice(1) });
    else if (!/^[-\\]/.test(line)) number++;
  }
  return added;
}

/** Whether each line keeps its words. A line break is no mere space: it can move code into or out of a comment. */
export function onlyWhitespace(hunks: string): boolean {
  const lines = hunks.split('\n');
  const side = (sign: string): string =>
    lines
      .filter((line) => line.startsWith(sign) || line.startsWith(' '))
      .map((line) =>
        line
          .slice(1)
          .replace(/\r$/, '')
          .split(/[ \t]+/)
          .filter(Boolean)
          .join(' '),
      )
      .filter(Boolean)
      .join('\n');
  return hunks !== '' && side('-') === side('+');
}
