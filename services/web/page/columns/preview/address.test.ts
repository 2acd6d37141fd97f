import { expect, test } from 'vitest';
import { previewAddress } from './address.ts';

const address = (typed: string) => previewAddress(typed, 'http://localhost:20000/a', '7000');

test('a port, a path and an address on this machine are taken', () => {
  expect(['5173', ':5173/b', '/b?c', '127.0.0.1:3000'].map(address)).toEqual([
    'http://localhost:5173/',
    'http://localhost:5173/b',
    'http://localhost:20000/b?c',
    'http://127.0.0.1:3000/',
  ]);
});

test("another host, another scheme and the page's own port are not", () => {
  const refused = ['example.invalid', '//example.invalid', 'javascript:alert(1)', 'file:///a', '7000', ''];
  expect(refused.map(address)).toEqual(refused.map(() => undefined));
});
