/** Turns lines into output. Colours are the terminal's own sixteen, which suit its background. */
import type { Appearance } from '@muster/protocol/attach';
import { CSI } from '@muster/screen/sequences';
import type { Line, Look } from './text.ts';

export interface Palette {
  coloured: boolean;
  /** The SGR parameters of the band behind the selected row. None until the terminal's background is known. */
  band?: string;
}

const ATTRIBUTES: Partial<Record<Look, [on: number, off: number]>> = {
  bold: [1, 22],
  dim: [2, 22],
  inverse: [7, 27],
};
const COLOURS: typeof ATTRIBUTES = {
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  magenta: [35, 39],
  cyan: [36, 39],
};

/** The look that an SGR parameter turns on, if it turns one on. */
export function lookOf(code: number): Look | undefined {
  return Object.entries({ ...ATTRIBUTES, ...COLOURS }).find(([, [on]]) => on === code)?.[0] as
    Look | undefined;
}

/** How far the band is from the background, out of 255. */
const BAND_STEP = 20;

/** `depth` is in bits, and 1 with NO_COLOR. */
export function paletteFor(depth: number, appearance?: Appearance): Palette {
  const coloured = depth > 1;
  const channels = appearance?.colors[11]?.slice('rgb:'.length).split('/');
  if (!channels || depth < 8) return { coloured };
  const background = channels.map((hex) => (255 * parseInt(hex, 16)) / (16 ** hex.length - 1));
  const grey = background.reduce((sum, channel) => sum + channel) / 3;
  const step = grey > 127 ? -BAND_STEP : BAND_STEP;
  const within = (value: number, most: number): number => Math.min(most, Math.max(0, Math.round(value)));
  if (depth === 8) return { coloured, band: `48;5;${232 + within((grey + step - 8) / 10, 23)}` };
  return { coloured, band: `48;2;${background.map((channel) => within(channel + step, 255)).join(';')}` };
}

export function paint(line: Line, { coloured, band }: Palette, banded = false): string {
  const spans = line.map(({ text, looks }) =>
    looks.reduce((inner, look) => {
      const codes = ATTRIBUTES[look] ?? (coloured ? COLOURS[look] : undefined);
      return codes ? `${CSI}${codes[0]}m${inner}${CSI}${codes[1]}m` : inner;
    }, text),
  );
  return banded && band ? `${CSI}${band}m${spans.join('')}${CSI}49m` : spans.join('');
}
