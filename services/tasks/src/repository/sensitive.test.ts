import { expect, test } from 'vitest';
import { sensitiveFiles } from './sensitive.ts';

const flagged = (paths, configured = []) =>
  sensitiveFiles(
    paths.map((path) => ({ path, mode: '100644' })),
    configured,
  ).map(({ path }) => path);

test('files that configure tools or run by themselves are flagged, at any depth and in any letter case', () => {
  const paths = [
    'claude.md',
    'a/.cursor/rules/x.mdc',
    '.GitAttributes',
    '.github/workflows/ci.yml',
    'web/package.json',
    'yarn.lock',
    'vite.config.ts',
    'tests/conftest.py',
    '.envrc',
    '.vscode/tasks.json',
    'bare/HEAD',
    'node_modules/a/index.js',
    'a\u202Eb.txt',
  ];
  expect(flagged(paths)).toEqual(paths);
});

test('plain code and prose are not', () => {
  expect(
    flagged(
      ['src/config.ts', 'src/lock.ts', 'README.md', 'docs/package.md', 'test/a.test.ts', 'toolshed/a.ts'],
      ['tools'],
    ),
  ).toEqual([]);
});

test("what the user's git settings would run is flagged", () => {
  const paths = ['tools/pre-commit', 'bin/tidy.py'];
  expect(flagged(paths, ['./tools/', 'python "bin/tidy.py" %f'])).toEqual(paths);
});
