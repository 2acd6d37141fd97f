/** Where things are in a TOML text. The parser gives values alone, and a mistake is reported with its line. */

type KeyPath = readonly PropertyKey[];

const PART = String.raw`[\w-]+|"[^"]*"|'[^']*'`;
const DOTTED = String.raw`(?:${PART})(?:\s*\.\s*(?:${PART}))*`;
const HEADER = new RegExp(String.raw`^\s*(\[\[?)\s*(${DOTTED})\s*(?:\]|$)`);
const ASSIGNMENT = new RegExp(String.raw`^\s*(${DOTTED})\s*=`);

function parts(dotted: string): string[] {
  return (dotted.match(new RegExp(PART, 'g')) ?? []).map((part) => part.replace(/^["']|["']$/g, ''));
}

/** For each line, the key that it sets or else the table that it is in. */
export function keysOfLines(lines: readonly string[]): KeyPath[] {
  const repeats = new Map<string, number>();
  let table: KeyPath = [];
  return lines.map((line) => {
    const [, brackets, name] = HEADER.exec(line) ?? [];
    if (name === undefined) return [...table, ...parts(ASSIGNMENT.exec(line)?.[1] ?? '')];
    table = parts(name);
    if (brackets === '[[') {
      const index = repeats.get(name) ?? 0;
      repeats.set(name, index + 1);
      table = [...table, index];
    }
    return table;
  });
}

/** The first of the lines that come closest to a value, counted from 1. */
export function lineOf(keys: readonly KeyPath[], path: KeyPath): number {
  const shared = keys.map((key) => {
    const differs = path.findIndex((part, depth) => key[depth] !== part);
    return differs < 0 ? path.length : differs;
  });
  return shared.indexOf(shared.reduce((most, count) => Math.max(most, count), 0)) + 1;
}
