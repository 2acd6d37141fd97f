/** Takes in text that the CLI has worded and styled, so that a command and the board say a thing alike. */
import { printable } from '@muster/protocol/text';
import { lookOf } from './palette.ts';
import { glyphsOf, type Line, lineWidth, type Look, span, type Span, wrapGlyphs } from './text.ts';

const SGR = /\x1b\[(\d+)m/;

function partsOf(text: string): Span[] {
  let looks: Look[] = [];
  return text.split(SGR).flatMap((part, index) => {
    if (index % 2 === 0) return part ? [{ text: printable(part.replaceAll('\t', '    ')), looks }] : [];
    const look = lookOf(Number(part));
    looks = look ? [...looks, look] : looks.slice(0, -1);
    return [];
  });
}

export const styled = (text: string): Line => partsOf(text).map((part) => span(part.text, ...part.looks));

/** As many rows as it takes to lose nothing. */
export function wrapStyled(text: string, width: number): Line[] {
  const parts = partsOf(text);
  if (lineWidth(parts) <= width) return [styled(text)];
  const glyphs = parts.flatMap((part) => glyphsOf(part.text).map((glyph) => ({ ...glyph, part })));
  return wrapGlyphs(glyphs, Math.max(2, width)).map((row) =>
    [...new Set(row.map(({ part }) => part))].map((part) => {
      const own = row.map((glyph) => (glyph.part === part ? glyph.text : ''));
      return span(own.join(''), ...part.looks);
    }),
  );
}
