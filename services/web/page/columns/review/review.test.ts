import fc from 'fast-check';
import { expect, test } from 'vitest';
import { promptOf } from './comments.ts';
import { piecesOf, rowsOf } from './rows.ts';

const HUNKS =
  '@@ -9,3 +9,3 @@ login()\n keep\n-const limit = 10;\n+const limit = 250;\n\\ No newline at end of file';

test('rows have the numbers of both sides, and the words that changed', () => {
  const rows = rowsOf(HUNKS);
  expect(rows.map(({ kind, before, after }) => [kind, before, after])).toEqual([
    ['hunk', undefined, undefined],
    ['same', 9, 9],
    ['removed', 10, undefined],
    ['added', undefined, 10],
    ['note', undefined, undefined],
  ]);
  expect(piecesOf(rows[3]!).filter(({ classes }) => classes)).toEqual([{ text: '250', classes: 'changed' }]);
});

test('invisible characters are spelled out, and a carriage return only where it is news', () => {
  const texts = (hunks: string) =>
    rowsOf(`@@ -1 +1 @@\n${hunks}`)
      .slice(1)
      .map(({ text }) => text);
  expect(texts('-admin\n+ad\u202Emin')).toEqual(['admin', 'ad⟨U+202E⟩min']);
  expect(texts('-a\r\n+b\r')).toEqual(['a', 'b']);
  expect(texts('-a\n+a\r')).toEqual(['a', 'a⟨U+000D⟩']);
});

test("a row's pieces are always its whole text", () => {
  const line = fc
    .array(fc.constantFrom('word', ' ', '🙂', '\u200B', '(', 'é'))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(line, line, line, (shared, old, now) => {
      for (const row of rowsOf(`@@ -1 +1 @@\n-${shared}${old}\n+${shared}${now}`)) {
        const tokens = row.text.split(/(?= )/).map((text) => ({ text, classes: 'tok' }));
        expect(
          piecesOf(row, tokens)
            .map(({ text }) => text)
            .join(''),
        ).toBe(row.text);
      }
    }),
    { seed: 1 },
  );
});

test('a comment follows its line as the file changes, and says so when the line is gone', () => {
  const comment = {
    id: '1',
    path: 'a.ts',
    removed: false,
    line: 4,
    code: 'const limit = 250;',
    text: 'Why?',
  };
  const prompt = promptOf([comment, { ...comment, line: 2, code: 'gone', text: 'Drop it' }], () =>
    rowsOf(HUNKS),
  );
  expect(prompt).toContain('1. a.ts:2 (the line has changed since)\n> gone\nDrop it');
  expect(prompt).toContain('2. a.ts:10\n> const limit = 250;\nWhy?');
});

test("a quoted line cannot attach a file, and the user's own words can", () => {
  const comment = { id: '1', path: 'a.ts', removed: true, line: 1, code: '// @.env', text: 'See @b.ts' };
  expect(promptOf([comment], () => [])).toMatch(/> \/\/ \\@\.env\nA backslash .*\nSee @b\.ts$/);
});
