/** A unified diff as rows to draw. */
import { revealed } from '@muster/protocol/text';

export interface Row {
  /** A `note` is git's, such as that the last line has no end. */
  kind: 'hunk' | 'same' | 'added' | 'removed' | 'note';
  /** With all that is invisible spelled out. */
  text: string;
  before?: number;
  after?: number;
  /** The part that differs from the line which it replaces, or which replaces it. */
  change?: [from: number, to: number];
}

export interface Token {
  text: string;
  classes: string;
}

const HEADER = /^@@ -(\d+)\S* \+(\d+)/;
const WORDS = /[\p{L}\p{N}_]+|\s+|./gsu;
const SPELLED = /(⟨U\+[\dA-F]+⟩)/;

function markChange(old: Row, now: Row): void {
  const [a, b]: string[][] = [old.text.match(WORDS) ?? [], now.text.match(WORDS) ?? []];
  if (!a || !b) return;
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const [start, end] = [a.slice(0, head).join(''), a.slice(a.length - tail).join('')];
  // Lines that share next to nothing are different lines.
  if ((start + end).trim().length < 4) return;
  for (const row of [old, now]) row.change = [start.length, row.text.length - end.length];
}

function markChanges(rows: Row[]): void {
  const signs = rows.map(({ kind }) => kind.charAt(0)).join('');
  for (const { index, 1: removed = '', 2: added = '' } of signs.matchAll(/(r+)(a*)/g))
    for (let at = index; removed.length === added.length && at < index + removed.length; at++) {
      const [old, now] = [rows[at], rows[at + removed.length]];
      if (old && now) markChange(old, now);
    }
}

export function rowsOf(hunks: string): Row[] {
  const lines = hunks === '' ? [] : hunks.split('\n');
  // A carriage return is news only in a file whose other lines have none.
  const isDos = lines.every((line, index) => /^[@\\]|\r$/.test(line) || lines[index + 1]?.startsWith('\\'));
  let [before, after] = [0, 0];
  const rows = lines.map((line): Row => {
    const text = revealed(isDos ? line.slice(1).replace(/\r$/, '') : line.slice(1));
    const header = HEADER.exec(line);
    if (header) {
      [before, after] = [Number(header[1]), Number(header[2])];
      return { kind: 'hunk', text: `@${text}` };
    }
    if (line.startsWith('\\')) return { kind: 'note', text: text.trim() };
    if (line.startsWith('+')) return { kind: 'added', text, after: after++ };
    if (line.startsWith('-')) return { kind: 'removed', text, before: before++ };
    return { kind: 'same', text, before: before++, after: after++ };
  });
  markChanges(rows);
  return rows;
}

/** A row's tokens, cut where its change begins and ends and around each character that was spelled out. */
export function piecesOf(
  { text, change: [from, to] = [0, 0] }: Row,
  tokens: Token[] = [{ text, classes: '' }],
): Token[] {
  const spans: [from: number, to: number, classes: string][] = [[from, to, 'changed']];
  for (const { index, 0: mark } of text.matchAll(new RegExp(SPELLED, 'g')))
    spans.push([index, index + mark.length, 'spelled']);
  const cuts = [...new Set(spans.flatMap(([start, end]) => [start, end]))].sort((a, b) => a - b);
  const pieces: Token[] = [];
  let at = 0;
  for (const token of tokens) {
    const end = at + token.text.length;
    for (const cut of [...cuts.filter((each) => at < each && each < end), end]) {
      const marks = spans.filter(([start, stop]) => start <= at && at < stop).map(([, , classes]) => classes);
      pieces.push({ text: text.slice(at, cut), classes: [token.classes, ...marks].join(' ').trim() });
      at = cut;
    }
  }
  return pieces;
}
