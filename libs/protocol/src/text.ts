/** Control characters, line separators, and the marks that reorder text. */
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]+/gu;

/** Text from a user, an agent or a repository as one line that cannot steer a terminal. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, ' ');
}

/** The longest start that fits in so many UTF-16 units, without half a character at its end. */
export function head(text: string, room: number): string {
  return text.slice(0, room).replace(/[\uD800-\uDBFF]$/, '');
}

/** The text if it fits, else its start and "…". */
export function shorten(text: string, room: number): string {
  return text.length <= room ? text : `${head(text, Math.max(room - 1, 0))}…`;
}

/** A match in a longer line is shown with this much of it. */
const MAX_MATCH_LENGTH = 1000;

/** A line that holds some text, cut down to the part around it. */
export function excerpt(line: string, text: string): string {
  if (line.length <= MAX_MATCH_LENGTH) return line;
  const before = Math.floor((MAX_MATCH_LENGTH - text.length) / 2);
  const from = Math.max(0, line.toLowerCase().indexOf(text.toLowerCase()) - before);
  const to = from + MAX_MATCH_LENGTH;
  return `${from > 0 ? '…' : ''}${line.slice(from, to)}${to < line.length ? '…' : ''}`;
}

/** Text of several lines that cannot steer a terminal. It keeps its tabs. */
export function printableLines(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\n\t]+/g, printable);
}

/** All that takes no room or moves other text, but for tabs and the joints of an emoji. */
export const INVISIBLE =
  /(?!\t|(?<=\p{Extended_Pictographic})\uFE0F|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?)\u200D)[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\u2028\u2029]/gu;

/** One line for a reviewer, who must see what `printable` would hide. */
export function revealed(line: string): string {
  return line.replace(
    INVISIBLE,
    (hidden) => `⟨U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩`,
  );
}

export const revealedLines = (text: string): string => text.split(/\r?\n/).map(revealed).join('\n');

/** Text for a place that reads `<` and `&` as markup, outside any attribute. */
export function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Words as one line for a POSIX shell, which takes each as it is. */
export function shellLine(words: readonly string[]): string {
  return words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
}
