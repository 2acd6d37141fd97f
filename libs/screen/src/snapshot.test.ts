import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Screen } from './screen.ts';
import { stateOf, wrapsOf } from './testing.ts';

const csi = (...bodies: string[]) => fc.constantFrom(...bodies).map((body) => `\x1b[${body}`);
const count = fc.integer({ min: 0, max: 14 });
const MODES = [1, 6, 7, 25, 47, 66, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1049, 2004, 2026, 2031];

const drawing = fc.oneof(
  { weight: 4, arbitrary: fc.stringMatching(/^[a-z #]{1,20}$/) },
  { weight: 2, arbitrary: fc.constantFrom('日本', 'é', 'e\u0301', '─', '😀', '👨‍👩‍👧', '👍🏽', '🇳🇴', '❤️', '✳') },
  { weight: 2, arbitrary: fc.constantFrom('\r\n', '\n', '\r', '\t', '\b', '\x0e', '\x0f', '\x07') },
  fc.tuple(count, fc.constantFrom(...'@ABCDEFGLMPSTXZd')).map(([n, final]) => `\x1b[${n}${final}`),
  fc.tuple(count, count, fc.constantFrom(...'HHr')).map(([a, b, final]) => `\x1b[${a};${b}${final}`),
  csi('K', '1K', '2K', 'J', '1J', '2J', '3J', 'r', 's', 'u', '4h', '4l', 'g', '3g', '!p'),
  csi('m', '1m', '2;3m', '4m', '4:3;58;5;9m', '7;9m', '22;24m', '31m', '92;104m', '48;5;200m', '38;2;1;2;3m'),
  fc.constantFrom('7', '8', 'D', 'E', 'H', 'M', '(0', '(B', ')0', '=', '>').map((name) => `\x1b${name}`),
  fc.tuple(fc.constantFrom(...MODES), fc.constantFrom('h', 'l')).map(([mode, to]) => `\x1b[?${mode}${to}`),
  csi('>1u', '>7u', '<u', '=3u', '>4;2m', '>4m', '5 q', '0 q'),
  fc.constantFrom(
    '\x1b]8;;https://example.com\x1b\\',
    '\x1b]8;;\x07',
    '\x1b]0;títle\x07',
    '\x1b]12;#eeeeee\x07',
  ),
);
const queries = fc.constantFrom(
  '\x1b[6n',
  '\x1b[c',
  '\x1b]11;?\x1b\\',
  '\x1bP+q4d73\x1b\\',
  '\x1b]52;c;aGk=\x07',
);
const streamOf = (piece: fc.Arbitrary<string>) =>
  fc.array(piece, { maxLength: 60, size: 'max' }).map((pieces) => Buffer.from(pieces.join('')));
const stream = streamOf(fc.oneof({ weight: 15, arbitrary: drawing }, queries));
const size = fc.record({ cols: fc.integer({ min: 4, max: 14 }), rows: fc.integer({ min: 2, max: 6 }) });
const runs = { seed: 7501, numRuns: 800 };

test('a snapshot taken at any byte, and the output after it, give the unbroken terminal', () => {
  fc.assert(
    fc.property(stream, size, fc.nat(), (bytes, size, where) => {
      const cut = where % (bytes.length + 1);
      const [unbroken, host, viewer] = [new Screen(size), new Screen(size), new Screen(size)];
      unbroken.write(bytes);
      host.write(bytes.subarray(0, cut));
      viewer.write(host.snapshot({ history: where % 3 }));
      expect(wrapsOf(viewer)).toEqual(wrapsOf(host));
      viewer.write(host.write(bytes.subarray(cut)));
      expect(stateOf(host)).toEqual(stateOf(unbroken));
      expect(
        stateOf(viewer),
        JSON.stringify([`${bytes.subarray(0, cut)}`, `${bytes.subarray(cut)}`, size]),
      ).toEqual(stateOf(unbroken));
    }),
    runs,
  );
});

test("the fast path draws what xterm.js's own parser draws", () => {
  fc.assert(
    fc.property(streamOf(drawing.filter((piece) => piece !== '\x1b[?7l')), size, (bytes, size) => {
      const [fast, stock] = [new Screen({ ...size, scrollback: 2 }), new Screen({ ...size, scrollback: 2 })];
      fast.write(bytes);
      stock.emulator.parse(bytes);
      expect({ ...stateOf(fast), modes: [] }, JSON.stringify([`${bytes}`, size])).toEqual({
        ...stateOf(stock),
        modes: [],
      });
      expect(fast.lines()).toEqual(stock.lines());
    }),
    runs,
  );
});

test('any bytes at all, however they are split, give one result', () => {
  const noise = fc.array(fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('\x1b\x1b[[];?199JLbP\\'))), {
    maxLength: 200,
    size: 'max',
  });
  fc.assert(
    fc.property(noise, size, (bytes, size) => {
      const [whole, split] = [new Screen(size), new Screen(size)];
      const shown = Buffer.from(whole.write(Buffer.from(bytes)));
      expect(Buffer.concat(bytes.map((byte) => split.write(Buffer.of(byte))))).toEqual(shown);
      expect(stateOf(split)).toEqual(stateOf(whole));
    }),
    { ...runs, numRuns: 300 },
  );
});
