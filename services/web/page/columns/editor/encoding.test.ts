import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decode, encode } from './encoding.ts';

test('a file that is opened and saved keeps every byte', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom('\uFEFF', '\r\n', '\n', '\r', 'a')), (parts) => {
      const decoded = decode(parts.join(''));
      expect(encode(decoded.text, decoded)).toBe(parts.join(''));
    }),
    { seed: 1 },
  );
});

test('a new line ends as the others do', () => {
  const decoded = decode('\uFEFFa\r\n');
  expect(encode(`${decoded.text}b\n`, decoded)).toBe('\uFEFFa\r\nb\r\n');
});
