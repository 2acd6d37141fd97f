import { printable, printableLines, shorten } from '@muster/protocol/text';

/** As much as a notification shows. Longer text is cut. */
const MAX_BODY = 1000;
const MAX_TITLE = 200;

export const asTitle = (text: string): string => shorten(printable(text).trim(), MAX_TITLE);

/** Keeps the lines, and nothing else that could steer a terminal. */
export const asBody = (text: string): string => shorten(printableLines(text).trim(), MAX_BODY);

/** Such as `45s`, `3m 20s` or `2h 5m`. */
export function spell(seconds: number): string {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours > 0) return `${hours}h ${minutes}m`;
  return minutes > 0 ? `${minutes}m ${seconds % 60}s` : `${seconds}s`;
}
