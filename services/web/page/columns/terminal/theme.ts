import type { Appearance } from '@muster/protocol/attach';
import type { ITheme } from '@xterm/xterm';

const NAMES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];

/** A token as `#rrggbb`, in the theme that is on now. */
function resolve(token: string): string {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.color = `var(--${token})`;
  const channels = getComputedStyle(probe).color.match(/\d+/g) ?? [];
  probe.remove();
  return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, '0')).join('')}`;
}

/** The page's colours: for xterm.js, and for programs that ask their terminal. */
export function readTheme(): { theme: ITheme; appearance: Appearance; found: string } {
  const [foreground, background, accent] = [resolve('text'), resolve('surface'), resolve('accent')];
  const palette = NAMES.flatMap((name) => [
    [name, resolve(`ansi-${name}`)],
    [`bright${name.replace(/./, (first) => first.toUpperCase())}`, resolve(`ansi-bright-${name}`)],
  ]);
  const reported = (color: string): string => color.replace(/#(..)(..)(..)/, 'rgb:$1$1/$2$2/$3$3');
  return {
    theme: {
      ...(Object.fromEntries(palette) as ITheme),
      foreground,
      background,
      cursor: foreground,
      cursorAccent: background,
      selectionBackground: `${accent}50`,
    },
    appearance: { colors: { 10: reported(foreground), 11: reported(background), 12: reported(foreground) } },
    found: resolve('attention'),
  };
}
