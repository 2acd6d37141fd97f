import { renderUnicodeCompact } from 'uqr';

/** Scanners need dark on light, whatever the terminal's own colours. A pipe gets none. */
export function qrCode(text: string): string[] {
  if (!process.stdout.isTTY) return [];
  const lines = renderUnicodeCompact(text, { border: 2 }).split('\n');
  return process.stdout.hasColors() ? lines.map((line) => `\x1b[97;40m${line}\x1b[0m`) : lines;
}
