import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { readFile, readFolder } from './read.ts';
import { saveFile } from './save.ts';

let top: string;
let root: string;
const at = (path: string) => join(root, path);

beforeEach(() => {
  top = realpathSync(mkdtempSync(join(tmpdir(), 'muster-files-')));
  root = join(top, 'app');
  for (const folder of ['app/src', 'app/.git', 'app-other'])
    mkdirSync(join(top, folder), { recursive: true });
  writeFileSync(join(top, 'app-other/private.txt'), 'private');
  writeFileSync(at('a.txt'), 'one\n');
});
afterEach(() => rmSync(top, { recursive: true }));

test('no path leads outside the workspace, by dots, from the root or through a link', () => {
  symlinkSync('../app-other', at('folder-link'));
  symlinkSync('../app-other/private.txt', at('file-link'));
  symlinkSync('../app-other/new.txt', at('dangling'));
  for (const path of [
    '../app-other/private.txt',
    join(top, 'app-other/private.txt'),
    'file-link',
    'folder-link/private.txt',
    'folder-link/new/deep.txt',
  ]) {
    expect(() => readFile(root, path)).toThrow('outside the workspace');
    expect(() => saveFile(root, { path, text: 'x', version: null })).toThrow('outside the workspace');
  }
  expect(() => readFolder(root, 'folder-link')).toThrow('outside the workspace');
  expect(() => saveFile(root, { path: 'dangling', text: 'x', version: null })).toThrow('leads nowhere');
  expect(() => saveFile(root, { path: '.git/config', text: 'x', version: null })).toThrow("git's own");
  expect(readdirSync(join(top, 'app-other'))).toEqual(['private.txt']);
});

test('binaries, other encodings, pipes and files over 5 MB are refused, and an image is only shown', () => {
  writeFileSync(at('program'), Buffer.from([0x7f, 0x45, 0, 1]));
  writeFileSync(at('latin.txt'), Buffer.from('café', 'latin1'));
  writeFileSync(at('limit.txt'), 'x'.repeat(5 << 20));
  writeFileSync(at('large.txt'), 'x'.repeat((5 << 20) + 1));
  writeFileSync(at('shot.png'), Buffer.from('\x89PNG\r\n\x1a\n\0', 'latin1'));
  execFileSync('mkfifo', [at('pipe')]);
  expect(() => readFile(root, 'program')).toThrow('binary');
  expect(() => readFile(root, 'latin.txt')).toThrow('not in UTF-8');
  expect(() => readFile(root, 'large.txt')).toThrow('over 5 MB');
  expect(() => readFile(root, 'pipe')).toThrow('not a regular file');
  expect(readFile(root, 'limit.txt').content).toHaveLength(5 << 20);
  const { image, version } = readFile(root, 'shot.png');
  expect(image).toBe('image/png');
  expect(() => saveFile(root, { path: 'shot.png', text: '', version })).toThrow('binary');
  expect(() => saveFile(root, { path: 'b', text: 'é'.repeat(3 << 20), version: null })).toThrow('over 5 MB');
});

test('a save never replaces a newer change, a new file or a deletion', () => {
  const { version } = readFile(root, 'a.txt');
  writeFileSync(at('a.txt'), 'two\n');
  expect(() => saveFile(root, { path: 'a.txt', text: 'mine', version })).toThrow('has changed');
  expect(() => saveFile(root, { path: 'a.txt', text: 'mine', version: null })).toThrow('exists already');
  expect(readFileSync(at('a.txt'), 'utf8')).toBe('two\n');
  rmSync(at('a.txt'));
  expect(() => saveFile(root, { path: 'a.txt', text: 'mine', version })).toThrow('was deleted');
  expect(existsSync(at('a.txt'))).toBe(false);
});

test('a save keeps the mode and the link, leaves no draft, and can be repeated', () => {
  chmodSync(at('a.txt'), 0o775);
  symlinkSync('../a.txt', at('src/link'));
  const request = { path: 'src/link', text: 'mine', version: readFile(root, 'src/link').version };
  const version = saveFile(root, request);
  expect(saveFile(root, request)).toBe(version);
  expect(readFile(root, 'a.txt', version).content).toBeNull();
  expect(statSync(at('a.txt')).mode & 0o777).toBe(0o775);
  expect(lstatSync(at('src/link')).isSymbolicLink()).toBe(true);
  expect(readdirSync(root).sort()).toEqual(['.git', 'a.txt', 'src']);
});

test('text comes back as it was saved, with its byte-order mark and line ends', () => {
  let version: string | null = null;
  const texts = fc.array(fc.constantFrom('\uFEFF', '\r\n', '\n', '\r', 'é', '🙂', 'GIF89a'));
  fc.assert(
    fc.property(texts, (parts) => {
      version = saveFile(root, { path: 'new/b.txt', text: parts.join(''), version });
      expect(readFile(root, 'new/b.txt')).toEqual({ version, image: null, content: parts.join('') });
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('a folder lists its folders first, in the order of their numbers, and without .git', () => {
  for (const name of ['b10', 'b9']) writeFileSync(at(name), '');
  symlinkSync('src', at('within'));
  const names = readFolder(root, '').entries.map(({ name }) => name);
  expect(names).toEqual(['src', 'within', 'a.txt', 'b9', 'b10']);
});
