import { styleText } from 'node:util';

type Paint = (text: string) => string;

const coloured = (): boolean => process.stdout.isTTY && process.stdout.hasColors();

const paint =
  (format: Parameters<typeof styleText>[0]): Paint =>
  (text) =>
    coloured() && text ? styleText(format, text) : text;

/** Only the terminal's own sixteen colours, which suit its background, and none when piped or with NO_COLOR. */
export const style = {
  bold: paint('bold'),
  dim: paint('dim'),
  red: paint('red'),
  green: paint('green'),
  yellow: paint('yellow'),
  cyan: paint('cyan'),
  magenta: paint('magenta'),
};

export type Tone = keyof typeof style;
