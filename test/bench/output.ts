/** What the floods are made of. */
import { SIZE } from './multiplexers.ts';

const WORDS = 'the quick brown fox jumps over a lazy dog while seven tests pass and one build runs'.split(
  ' ',
);

/** From 5 to 20 words. */
const words = (index: number) =>
  Array.from({ length: 5 + ((index * 7) % 16) }, (_, at) => WORDS[(index + at * 3) % WORDS.length]!);

export const LINES = {
  /** A log. */
  plain: (index: number) => `${index} ${words(index).join(' ')}\n`,
  /** A diff or a test report: every other word has a colour. */
  coloured: (index: number) => {
    const colors = [`3${index % 8}`, `1;38;5;${index % 256}`, `38;2;${index % 256};120;200`];
    const painted = words(index).map((word, at) => (at % 2 ? word : `\x1b[${colors[at % 3]}m${word}\x1b[0m`));
    return `${index} ${painted.join(' ')}\n`;
  },
  /** A full-screen program, which paints row after row in place. */
  redrawn: (index: number) => {
    const text = words(index).join(' ').slice(0, 90);
    return `\x1b[${(index % SIZE.rows) + 1};1H\x1b[36m│\x1b[0m ${index} ${text} \x1b[2m────\x1b[0m\x1b[K`;
  },
};

export function fill(line: (index: number) => string, bytes: number) {
  const lines: string[] = [];
  for (let length = 0; length < bytes; length += Buffer.byteLength(lines.at(-1)!))
    lines.push(line(lines.length));
  return lines.join('');
}
