/** Named keys, and the bytes that a terminal sends for them in each keyboard mode. */
import { didYouMean, MusterError } from './errors.ts';
import type { Frame } from './terminal.ts';
import { printable } from './text.ts';

type Keyboard = Frame['keyboard'];

const [SHIFT, ALT, CTRL] = [1, 2, 4];
const MODIFIERS = new Map(Object.entries({ shift: SHIFT, alt: ALT, meta: ALT, ctrl: CTRL }));
/** Of the kitty protocol's flags. */
const [DISAMBIGUATE, ALL_AS_CODES] = [1, 8];

const CHARACTERS = new Map(
  Object.entries({ enter: '\r', tab: '\t', escape: '\x1b', backspace: '\x7f', space: ' ' }),
);
const CURSOR_KEYS = new Map(
  Object.entries({ up: 'A', down: 'B', right: 'C', left: 'D', home: 'H', end: 'F' }),
);
const LETTERED_KEYS = new Map(Object.entries({ f1: 'P', f2: 'Q', f3: 'R', f4: 'S' }));
const NUMBERED_KEYS = new Map([
  ...Object.entries({ insert: 2, delete: 3, pageup: 5, pagedown: 6 }),
  ...[15, 17, 18, 19, 20, 21, 23, 24].map((code, index) => [`f${index + 5}`, code] as const),
]);
const ALIASES = new Map(Object.entries({ esc: 'escape', return: 'enter', del: 'delete' }));

const NAMES = [CHARACTERS, CURSOR_KEYS, NUMBERED_KEYS, LETTERED_KEYS].flatMap((keys) => [...keys.keys()]);

export interface Key {
  /** One of the names, or one character. */
  base: string;
  modifiers: number;
}

/** Reads `enter`, `y`, `Ctrl-C` or `shift+tab`. */
export function parseKey(name: string): Key | undefined {
  const [, modifier = '', rest = ''] = /^(\w+)[-+](.+)$/.exec(name) ?? [];
  const bit = MODIFIERS.get(modifier.toLowerCase());
  if (bit) {
    const key = parseKey(rest.toLowerCase());
    return key && { ...key, modifiers: key.modifiers | bit };
  }
  if (/^\P{C}$/u.test(name)) return { base: name, modifiers: 0 };
  const base = ALIASES.get(name.toLowerCase()) ?? name.toLowerCase();
  return NAMES.includes(base) ? { base, modifiers: 0 } : undefined;
}

export function keyNamed(name: string): Key {
  const key = parseKey(name);
  if (key) return key;
  const next = didYouMean(name, NAMES) || ' `muster keys --help` lists them; for text, use `muster send`.';
  throw new MusterError('usage', `There is no key "${printable(name)}".${next}`);
}

export function encodeKey({ base, modifiers }: Key, keyboard: Keyboard): string {
  const kitty = (keyboard.kittyFlags & (DISAMBIGUATE | ALL_AS_CODES)) !== 0;
  const held = modifiers ? `;${modifiers + 1}` : '';
  // In the kitty protocol `CSI R` is only ever the cursor's position.
  const number = kitty && base === 'f3' ? 13 : NUMBERED_KEYS.get(base);
  if (number) return `\x1b[${number}${held}~`;
  const letter = CURSOR_KEYS.get(base) ?? LETTERED_KEYS.get(base);
  if (letter && modifiers) return `\x1b[1${held}${letter}`;
  if (letter)
    return `\x1b${!kitty && (keyboard.applicationCursor || LETTERED_KEYS.has(base)) ? 'O' : '['}${letter}`;

  const character = CHARACTERS.get(base) ?? base;
  const code = character.codePointAt(0);
  const plain = modifiers === 0 || (modifiers === SHIFT && !CHARACTERS.has(base));
  if (kitty && (!plain || base === 'escape' || (keyboard.kittyFlags & ALL_AS_CODES && CHARACTERS.has(base))))
    return `\x1b[${code}${held}u`;
  const backTab = base === 'tab' && modifiers === SHIFT;
  // Level 1 leaves alone the keys that have a well-known form.
  const level = base === 'enter' || base === 'tab' ? 1 : 2;
  if (!plain && !backTab && keyboard.modifyOtherKeys >= level) return `\x1b[27${held};${code}~`;
  return backTab ? '\x1b[Z' : legacy(character, modifiers);
}

function legacy(character: string, modifiers: number): string {
  const shifted = modifiers & SHIFT ? character.toUpperCase() : character;
  const controls = modifiers & CTRL && /^[ @-_a-z]$/.test(character);
  const sent = controls ? String.fromCharCode(character.charCodeAt(0) & 0x1f) : shifted;
  return modifiers & ALT ? `\x1b${sent}` : sent;
}
