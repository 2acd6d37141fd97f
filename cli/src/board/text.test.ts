import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cropScreen } from './crop.ts';
import { edit, newField, textOf } from './field.ts';
import { PressReader } from './input.ts';
import { paletteFor } from './palette.ts';
import { styled, wrapStyled } from './styled.ts';
import { lineWidth } from './text.ts';

test('a paste is never taken as keys, wherever it is split', () => {
  const property = fc.property(fc.string(), fc.nat(), (text, at) => {
    const [reader, rest] = [new PressReader(), `${text}\x1b[201~q`];
    const split = at % rest.length;
    const presses = [`\x1b[200~${rest.slice(0, split)}`, rest.slice(split)].flatMap((part) =>
      reader.read(part),
    );
    expect(presses).toEqual([{ paste: text }, { key: 'q' }]);
  });
  fc.assert(property, { seed: 1 });
});

test('a field has the keys of a shell, and deletes whole characters', () => {
  const typed = (keys) => textOf(new PressReader().read(keys).reduce(edit, newField()));
  expect(typed('a👩‍💻\x7fb')).toBe('ab');
  expect(typed('one two\x17\x01>\x05!')).toBe('>one !');
});

test('wrapping loses no character and no style', () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', '漢', '👩‍💻'), maxLength: 200 });
  const property = fc.property(text, fc.integer({ min: 2, max: 40 }), (words, width) => {
    const rows = wrapStyled(`+\x1b[31m${words}\x1b[39m`, width);
    const red = rows.flat().filter(({ looks }) => looks.includes('red'));
    expect(red.map((each) => each.text).join('')).toBe(words);
    expect(Math.max(...rows.map(lineWidth))).toBeLessThanOrEqual(width);
  });
  fc.assert(property, { seed: 1 });
  expect(styled('\x1b[1m\x1b[32ma\x1b[39mb\x1b[22mc').map(({ looks }) => looks)).toEqual([
    ['bold', 'green'],
    ['bold'],
    [],
  ]);
});

test("a small preview keeps a dialog's options in sight, and a box keeps its far side", () => {
  const screen = [...Array(20).fill('earlier'), 'Proceed?', '1. Yes', '2. No', ...Array(9).fill('footer')];
  expect(cropScreen(screen, { cols: 20, rows: 3 }, 'No')).toEqual(['Proceed?', '1. Yes', '2. No']);
  expect(cropScreen([`│ hi${' '.repeat(60)}│`], { cols: 10, rows: 3 })).toEqual(['│ hi     │']);
});

test('the selection is darker on a light terminal, lighter on a dark one, and has no colour with NO_COLOR', () => {
  const on = (background) => ({ colors: { 11: `rgb:${background}` } });
  expect(paletteFor(24, on('ffff/ffff/ffff')).band).toBe('48;2;235;235;235');
  expect(paletteFor(24, on('0000/0000/0000')).band).toBe('48;2;20;20;20');
  expect(paletteFor(1, on('0000/0000/0000'))).toEqual({ coloured: false });
});
