/** Shortcuts use a pair of modifiers that browsers, terminals and keyboard layouts leave alone. */
export const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

export const PALETTE_KEYS = IS_APPLE ? '⌘K' : 'Ctrl K';

export const keysOf = (letter: string): string => (IS_APPLE ? `⌃⇧${letter}` : `Alt Shift ${letter}`);

/** The letter of the shortcut that a key press is, if it is one. K opens the palette. */
export function shortcutIn(event: KeyboardEvent): string | undefined {
  const { altKey, ctrlKey, metaKey, shiftKey, key, code, target } = event;
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : /^Key(.)$/.exec(code)?.[1];
  if (shiftKey) return !metaKey && ctrlKey === IS_APPLE && altKey !== IS_APPLE ? letter : undefined;
  // In a terminal, Ctrl-K is the program's.
  const isFree = IS_APPLE ? metaKey : ctrlKey && !(target instanceof Element && target.closest('.xterm'));
  return letter === 'K' && isFree && !altKey ? letter : undefined;
}
