import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Input, KeyReader } from './keys.ts';

const keys = (data: string): Input => ({ kind: 'keys', data });
const reports = (data: string): Input => ({ kind: 'reports', data });
const command = (key: string): Input => ({ kind: 'command', key });

test.for<[string, string, Input[]]>([
  ['the prefix and a key', 'a\x1cdb', [keys('a'), command('d'), keys('b')]],
  ['the prefix held through the key', '\x1c\x04', [command('d')]],
  ['the prefix twice', '\x1c\x1cd', [keys('\x1cd')]],
  ["kitty's form", '\x1b[92;5u\x1b[110u', [command('n')]],
  ["kitty's form with Num Lock, on another layout", '\x1b[1105::92;133u\x1b[1074::100;129u', [command('d')]],
  ['a release between the two', '\x1b[92;5u\x1b[92;5:3ud', [reports('\x1b[92;5:3u'), command('d')]],
  ['a modifier between the two', '\x1c\x1b[57441;2uD', [reports('\x1b[57441;2u'), command('d')]],
  ["xterm's form", '\x1b[27;5;92~s', [command('s')]],
  ['another modifier', '\x1b[92;7ud', [keys('\x1b[92;7ud')]],
  ['an arrow after the prefix', '\x1c\x1b[Ax', [command(''), keys('x')]],
  ['a paste', '\x1b[200~\x1cd\x1b[I\x1b[201~\x1cd', [keys('\x1b[200~\x1cd\x1b[I\x1b[201~'), command('d')]],
  [
    'focus and the mouse',
    '\x1b[I\x1b[<0;1;1m\x1b[M \x1c!',
    ['\x1b[I', '\x1b[<0;1;1m', '\x1b[M \x1c!'].map(reports),
  ],
  ['an answer', '\x1b]11;rgb:0/0/0\x07x', [{ kind: 'answer', data: '\x1b]11;rgb:0/0/0\x07' }, keys('x')]],
  ['Esc alone, at once', '\x1b', [keys('\x1b')]],
])('%s', ([, typed, expected]) => {
  expect(new KeyReader('ctrl-\\').read(typed)).toEqual(expected);
});

test('input without the prefix arrives whole and in order, however it is split', () => {
  const piece = fc.constantFrom(
    '\x1b',
    '[',
    ']',
    'M',
    'O',
    '2',
    '00~',
    '01~',
    ';',
    'u',
    'a',
    '\xe6\x97',
    '\r',
  );
  fc.assert(
    fc.property(fc.array(fc.array(piece).map((pieces) => pieces.join(''))), (chunks) => {
      const reader = new KeyReader('ctrl-\\');
      const inputs = [...chunks.flatMap((chunk) => reader.read(chunk)), ...reader.flush()];
      expect(inputs.map((input) => ('data' in input ? input.data : '?')).join('')).toBe(chunks.join(''));
    }),
    { seed: 28, numRuns: 1000 },
  );
});

test('a paste hides the prefix wherever it is split', () => {
  const paste = 'x\x1b[200~\x1cd\x1b[201~';
  for (let cut = 1; cut < paste.length; cut++) {
    const reader = new KeyReader('ctrl-\\');
    const inputs = [paste.slice(0, cut), `${paste.slice(cut)}\x1cn`].flatMap((chunk) => reader.read(chunk));
    expect(inputs.filter(({ kind }) => kind !== 'keys')).toEqual([command('n')]);
  }
});
