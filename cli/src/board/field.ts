/** A line of text that the user edits, with the keys of a shell. */
import { printable } from '@muster/protocol/text';
import { characterOf, type Press } from './input.ts';
import { cut, glyphsOf, joinGlyphs, type Line, span, tail, widthOf } from './text.ts';

/** The text on each side of the caret. */
export interface Field {
  before: string;
  after: string;
  /** Keeps the line breaks and tabs of a paste, as a prompt does. */
  multiline: boolean;
}

/** Only this much around the caret is looked at, so that a huge paste does not slow each key. */
const NEAR = 1000;

export const newField = (before = '', multiline = false): Field => ({ before, after: '', multiline });
export const textOf = ({ before, after }: Field): string => before + after;

const lastGlyph = (text: string): number => glyphsOf(text.slice(-64)).at(-1)?.text.length ?? 0;
const firstGlyph = (text: string): number => glyphsOf(text.slice(0, 64))[0]?.text.length ?? 0;
const lastWord = (text: string): number => /[^\s/]*[\s/]*$/.exec(text.slice(-NEAR))?.[0].length ?? 0;
const firstWord = (text: string): number => /^[\s/]*[^\s/]*/.exec(text)?.[0].length ?? 0;

function move(field: Field, by: number): Field {
  const [text, at] = [textOf(field), field.before.length + by];
  return { ...field, before: text.slice(0, at), after: text.slice(at) };
}

const erase = (field: Field, length: number): Field => ({ ...move(field, -length), after: field.after });

const EDITS: [keys: string[], edit: (field: Field) => Field][] = [
  [['left', 'ctrl-b'], (field) => move(field, -lastGlyph(field.before))],
  [['right', 'ctrl-f'], (field) => move(field, firstGlyph(field.after))],
  [['ctrl-left'], (field) => move(field, -lastWord(field.before))],
  [['ctrl-right'], (field) => move(field, firstWord(field.after))],
  [['home', 'ctrl-a'], (field) => move(field, -field.before.length)],
  [['end', 'ctrl-e'], (field) => move(field, field.after.length)],
  [['backspace'], (field) => erase(field, lastGlyph(field.before))],
  [['ctrl-w'], (field) => erase(field, lastWord(field.before))],
  [['ctrl-u'], (field) => ({ ...field, before: '' })],
  [['ctrl-k'], (field) => ({ ...field, after: '' })],
  [['delete', 'ctrl-d'], (field) => ({ ...field, after: field.after.slice(firstGlyph(field.after)) })],
  [['ctrl-j'], (field) => (field.multiline ? insert(field, '\n') : field)],
];

function insert(field: Field, text: string): Field {
  const safe = field.multiline
    ? text.replace(/\r\n?/g, '\n').replace(/[^\n\t]+/g, printable)
    : printable(text.replace(/[\r\n]+$/, ''));
  return { ...field, before: field.before + safe };
}

/** What a press types, if anything. */
export const typedBy = (press: Press): string | undefined =>
  'paste' in press ? press.paste : characterOf(press.key);

export function edit(field: Field, press: Press): Field {
  const typed = typedBy(press);
  if (typed !== undefined) return insert(field, typed);
  return EDITS.find(([keys]) => 'key' in press && keys.includes(press.key))?.[1](field) ?? field;
}

const shown = (text: string): string => span(text.replaceAll('\n', '↵')).text;

/** At most `width` cells, scrolled so that the caret is in sight. */
export function fieldLine(field: Field, width: number, { placeholder = '', focused = true } = {}): Line {
  const isEmpty = textOf(field) === '';
  if (!focused) return cut([isEmpty ? span(placeholder, 'dim') : span(shown(textOf(field)))], width);
  const [caret = { text: ' ', width: 1 }, ...rest] = glyphsOf(shown(field.after.slice(0, NEAR)));
  const after = isEmpty ? span(placeholder, 'dim') : span(joinGlyphs(rest));
  const ahead = Math.min(widthOf(after.text), Math.floor(width / 3));
  const before = tail(shown(field.before.slice(-NEAR)), width - caret.width - ahead);
  return cut([span(before), span(caret.text, 'inverse'), after], width);
}
