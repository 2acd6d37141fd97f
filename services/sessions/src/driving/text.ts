/** A prompt's text: made safe, wrapped as a paste, and recognised again in the input box. */
import type { DrivingRules } from '@muster/agents/driving-rules';
import { withPattern } from './pattern.ts';

/** A terminal that edits lines itself drops the rest of a longer one. macOS has the smaller buffer. */
const MAX_LINE_BYTES = process.platform === 'darwin' ? 1023 : 4095;
/** An input box lays out all that it does not fold, so a longer text goes in as one paste. */
const MAX_IN_PIECES = 32_000;
/** At such an ending Enter would pick from a menu of completions, or add a line. */
const OPEN_ENDING = /(?:^|\s)[@$]\S*$|^\/\S*$|\\$/;

/** Control characters become the symbols that stand for them, so none can end the paste or act as a key. */
export function cleanText(text: string): string {
  const symbol = (control: string): string =>
    control < ' ' ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : '\ufffd';
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, symbol)
    .trim();
}

export function isShellCommand(text: string): boolean {
  return text.startsWith('!');
}

/** Whether an agent acts on it by itself, perhaps with no turn. */
export function isCommand(text: string): boolean {
  return /^(!|\/[\w:-]+(\s|$))/.test(text);
}

/** Why the text cannot go to a program that takes no pastes, if it cannot. */
export function needsPaste(text: string, isAgent: boolean): string | undefined {
  if (isAgent && text.includes('\n')) return 'it takes no pastes, so each line would be a prompt of its own';
  const tooLong = text.split('\n').some((line) => Buffer.byteLength(line) > MAX_LINE_BYTES);
  return tooLong
    ? `it takes no pastes, and would lose what a line has past ${MAX_LINE_BYTES} bytes`
    : undefined;
}

/** The bytes that put the text in the input box. */
export function keystrokes(text: string, bracketed: boolean, { pasteLimit }: DrivingRules): string {
  const closed = OPEN_ENDING.test(text.slice(-1000)) ? `${text} ` : text;
  if (!bracketed) return text;
  return (pasteLimit && text.length <= MAX_IN_PIECES ? pieces(closed, pasteLimit) : [closed])
    .map((piece) => `\x1b[200~${piece}\x1b[201~`)
    .join('');
}

function pieces(text: string, { lines, characters }: NonNullable<DrivingRules['pasteLimit']>): string[] {
  const groups = text.match(new RegExp(`(?:[^\\n]*\\n){0,${lines - 1}}[^\\n]*\\n?`, 'g')) ?? [];
  return groups.flatMap((group) => group.match(new RegExp(`[^]{1,${characters}}`, 'gu')) ?? []);
}

/** Wrapping, borders and tabs change all the rest. */
export function lettersOf(text: string): string {
  return text.normalize().replace(/[^\p{L}\p{N}]+/gu, '');
}

/**
 * How a draft compares with the text that was pasted. A box that scrolls shows the end of it, and one that
 * folds pastes shows none. `part` is some other stretch of it, as when only its first paragraph can be read.
 * `longer` holds something that the text does not.
 */
export function compareDraft(
  draft: string,
  text: string,
  { folded }: DrivingRules,
): 'same' | 'part' | 'longer' | 'other' {
  const parts = withPattern(folded, (regex) => draft.replace(/\s+/g, ' ').split(regex)).map(lettersOf);
  const letters = lettersOf(text);
  const shown = parts.join('');
  // A command is followed by a hint at its arguments.
  if (shown.length > letters.length) return isCommand(text) && shown.startsWith(letters) ? 'part' : 'longer';
  if (!parts.every((part) => letters.includes(part))) return 'other';
  return letters.endsWith(parts.at(-1) ?? '') ? 'same' : 'part';
}
