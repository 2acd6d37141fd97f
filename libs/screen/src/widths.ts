/**
 * How many cells a character takes, and whether it joins the one before: accents, variation selectors,
 * skin tones, flags and emoji joined with ZWJ each make one cluster, as in current terminals.
 */
import type { IUnicodeVersionProvider } from '@xterm/headless';
import { eastAsianWidth } from 'get-east-asian-width';

const NARROW = 1;
const WIDE = 2;
const MARK = 3;
const PICTURE = 4;
const WIDE_PICTURE = 5;
const SKIN_TONE = 6;
const FLAG_HALF = 7;
const JOINER = 8;
const EMOJI_SELECTOR = 9;

/** Filled as characters are met. Pages that are never touched take no memory. */
const kinds = new Uint8Array(0x110000);

function kindOf(code: number): number {
  return (kinds[code] ||= classify(code));
}

function classify(code: number): number {
  const char = String.fromCodePoint(code);
  if (code === 0x200d) return JOINER;
  if (code === 0xfe0f) return EMOJI_SELECTOR;
  if (code !== 0xad && /[\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff]/u.test(char)) return MARK;
  if (/\p{Emoji_Modifier}/u.test(char)) return SKIN_TONE;
  if (/\p{Regional_Indicator}/u.test(char)) return FLAG_HALF;
  const wide = eastAsianWidth(code) === 2;
  if (/\p{Extended_Pictographic}/u.test(char)) return wide ? WIDE_PICTURE : PICTURE;
  return wide ? WIDE : NARROW;
}

/** xterm.js packs what the next character needs to know, the cluster's width and "joins" in one number. */
function pack(state: number, width: number, joins: boolean): number {
  return (state << 3) | (width << 1) | Number(joins);
}

/** What a plain character, such as a letter, leaves for the next one. */
export const AFTER_NARROW = pack(NARROW, 1, false);

/** Whether a character takes one cell whatever comes before or after it. */
export function isNarrow(code: number): boolean {
  return kindOf(code) === NARROW;
}

/** How many more cells a character takes, after the one that left `preceding`. */
export function growth(code: number, preceding: number): { width: number; joins: boolean } {
  const properties = charProperties(code, preceding);
  const joins = (properties & 1) === 1;
  return { width: widthOf(properties) - (joins ? widthOf(preceding) : 0), joins };
}

function widthOf(properties: number): 0 | 1 | 2 {
  return ((properties >> 1) & 3) as 0 | 1 | 2;
}

function charProperties(code: number, preceding: number): number {
  const kind = kindOf(code);
  if (kind === NARROW) return AFTER_NARROW;
  const before = preceding >> 3;
  const width = widthOf(preceding);
  switch (kind) {
    case MARK:
      return pack(before === PICTURE ? PICTURE : NARROW, width, true);
    case EMOJI_SELECTOR:
      return before === PICTURE ? pack(PICTURE, 2, true) : pack(NARROW, width, true);
    case JOINER:
      return pack(before === PICTURE ? JOINER : NARROW, width, true);
    case SKIN_TONE:
      return pack(PICTURE, 2, before === PICTURE);
    case FLAG_HALF:
      return before === FLAG_HALF ? pack(NARROW, 2, true) : pack(FLAG_HALF, 1, false);
    case WIDE:
      return pack(NARROW, 2, false);
    default:
      return pack(PICTURE, before === JOINER || kind === WIDE_PICTURE ? 2 : 1, before === JOINER);
  }
}

export const widths: IUnicodeVersionProvider = {
  version: 'muster',
  charProperties,
  wcwidth: (code) => widthOf(charProperties(code, 0)),
};
