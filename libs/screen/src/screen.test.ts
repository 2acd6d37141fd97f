import { expect, test } from 'vitest';
import { Screen } from './screen.ts';

test('a frame shows what was just written', () => {
  const screen = new Screen({ cols: 20, rows: 2 });
  screen.write(Buffer.from('日本 \x1b[2mfaint\x1b[m!'));
  expect(screen.frame()).toMatchObject({ lines: ['日本 faint!', ''], dim: [[0, 3, 8]] });
});
