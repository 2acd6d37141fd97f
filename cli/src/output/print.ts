import { printable } from '@muster/protocol/text';

/** Results go to standard output. */
export function print(lines: string | string[]): void {
  const all = [lines].flat();
  if (all.length > 0) process.stdout.write(`${all.join('\n')}\n`);
}

/** JSON leaves these as they are, and a terminal would act on them. */
const LEFT_RAW = /[\x7f-\x9f\p{Bidi_Control}]/gu;

export function toJson(value: unknown, indent = 0): string {
  return JSON.stringify(value, null, indent).replace(
    LEFT_RAW,
    (raw) => `\\u${raw.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function printJson(value: unknown): void {
  print(toJson(value, 2));
}

/** Progress and errors go to standard error, as one line. */
export function note(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

/** Writes to a pipe can still be queued when a command returns. */
export async function flushOutput(): Promise<void> {
  if (process.stdout.writableLength > 0) await new Promise((resolve) => process.stdout.write('', resolve));
}
