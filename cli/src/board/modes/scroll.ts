/** Moving through more lines than are in sight. */

const ALIASES: Record<string, string> = {
  j: 'down',
  k: 'up',
  ' ': 'pagedown',
  b: 'pageup',
  'ctrl-d': 'pagedown',
  'ctrl-u': 'pageup',
  g: 'home',
  G: 'end',
};

/** How far a key moves through a list of which `page` lines are in sight. No letter does. */
export function stepOf(key: string, page: number): number {
  return { down: 1, up: -1, 'ctrl-n': 1, 'ctrl-p': -1, pagedown: page, pageup: -page }[key] ?? 0;
}

/** The same where nothing is being typed, so that the keys of a pager work too. */
export function pagerStep(key: string, page: number): number {
  const name = ALIASES[key] ?? key;
  return { home: -Infinity, end: Infinity }[name] ?? stepOf(name, Math.max(1, page - 1));
}

/** The first line in sight, kept within a text of `total` lines. */
export const within = (top: number, total: number, height: number): number =>
  Math.max(0, Math.min(top, total - height));
