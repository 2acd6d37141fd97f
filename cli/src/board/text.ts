/** Lines of styled text, measured in cells. All text reaches the screen through `span`, so it stays text. */
import { printable } from '@muster/protocol/text';
import stringWidth from 'string-width';
import type { Tone } from '../output/style.ts';

export type Look = Tone | 'inverse';

export interface Span {
  text: string;
  looks: readonly Look[];
}

export type Line = readonly Span[];

export interface Glyph {
  text: string;
  width: number;
}

const segmenter = new Intl.Segmenter();
/** Characters that are one cell each and never combine: ASCII, punctuation, and the drawing of boxes. */
const SIMPLE = /^[ -~·…‹›←-↓─-●]*$/;
/** More than any screen shows in one line, so that a huge title costs no more than a long one. */
const LONGEST = 4000;

/** What a terminal draws as one character each. */
export function glyphsOf(text: string): Glyph[] {
  if (SIMPLE.test(text)) return Array.from(text, (each) => ({ text: each, width: 1 }));
  return Array.from(segmenter.segment(text), ({ segment }) => ({
    text: segment,
    width: SIMPLE.test(segment) ? 1 : stringWidth(segment),
  }));
}

export function widthOf(text: string): number {
  return SIMPLE.test(text) ? text.length : sumWidths(glyphsOf(text));
}

export function sumWidths(glyphs: readonly Glyph[]): number {
  return glyphs.reduce((sum, { width }) => sum + width, 0);
}

export function joinGlyphs(glyphs: readonly Glyph[]): string {
  return glyphs.map(({ text }) => text).join('');
}

/** The first glyphs that fit. */
export function take<G extends Glyph>(glyphs: readonly G[], width: number): G[] {
  let used = 0;
  const end = glyphs.findIndex((glyph) => (used += glyph.width) > width);
  return glyphs.slice(0, end === -1 ? undefined : end);
}

/** Characters with no width are left out, since terminals disagree on where the next one goes. */
export function span(text: string, ...looks: Look[]): Span {
  const safe = printable(text.slice(0, LONGEST));
  if (SIMPLE.test(safe)) return { text: safe, looks };
  return { text: joinGlyphs(glyphsOf(safe).filter(({ width }) => width > 0)), looks };
}

export const gap = (width: number): Span => ({ text: ' '.repeat(Math.max(0, width)), looks: [] });

export function lineWidth(line: Line): number {
  return line.reduce((sum, { text }) => sum + widthOf(text), 0);
}

/** At most `width` cells, ending in an ellipsis if anything was cut. */
export function cut(line: Line, width: number): Line {
  if (lineWidth(line) <= width) return line;
  if (width < 1) return [];
  let room = width - 1;
  const kept: Span[] = [];
  for (const { text, looks } of line) {
    const glyphs = glyphsOf(text);
    if (sumWidths(glyphs) > room) return [...kept, { text: `${joinGlyphs(take(glyphs, room))}…`, looks }];
    kept.push({ text, looks });
    room -= sumWidths(glyphs);
  }
  return kept;
}

/** Exactly `width` cells. */
export function fit(line: Line, width: number): Line {
  const kept = cut(line, width);
  return [...kept, gap(width - lineWidth(kept))];
}

/** Exactly `width` cells, with `right` at the end. `left` gives way first. */
export function spread(left: Line, right: Line, width: number): Line {
  const end = cut(right, width);
  return [...fit(left, width - lineWidth(end)), ...end];
}

/** Keeps the end, which for a path is the part that tells it from others. */
export function tail(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  return `…${joinGlyphs(take(glyphsOf(text).reverse(), width - 1).reverse())}`;
}

/** Rows of at most `width` cells that lose no glyph. They break after a space where one is near. */
export function wrapGlyphs<G extends Glyph>(glyphs: readonly G[], width: number): G[][] {
  const rows: G[][] = [];
  for (let at = 0; at < glyphs.length || rows.length === 0;) {
    const row = take(glyphs.slice(at, at + 2 * width), width);
    const space = row.findLastIndex(({ text }) => text === ' ');
    const isWhole = at + row.length >= glyphs.length;
    const length = !isWhole && space >= width / 2 ? space + 1 : Math.max(1, row.length);
    rows.push(glyphs.slice(at, (at += length)));
  }
  return rows;
}

export function wrap(text: string, width: number, ...looks: Look[]): Line[] {
  return wrapGlyphs(glyphsOf(printable(text)), Math.max(2, width)).map((row) => [
    span(joinGlyphs(row), ...looks),
  ]);
}
