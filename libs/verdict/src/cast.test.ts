import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { readCast } from './cast.ts';

const folder = mkdtempSync(join(tmpdir(), 'cast-'));
afterAll(() => rmSync(folder, { recursive: true }));

const HEADER = '{"version":2,"width":80,"height":24}';
const CLEAN = `${HEADER}\n[0.5,"o","hi"]\n`;

function read(content: string | Buffer) {
  writeFileSync(join(folder, 'a.cast'), content);
  return readCast(join(folder, 'a.cast'));
}

test.each([
  ['gzipped', gzipSync(CLEAN)],
  ['saved with CRLF, a byte-order mark and blank lines', `\ufeff${CLEAN.replaceAll('\n', '\r\n\r\n')}`],
])('a recording that is %s reads like a clean one', async (_, content) => {
  expect(await read(content)).toEqual({ header: JSON.parse(HEADER), events: [[0.5, 'o', 'hi']] });
});

test.each([
  ['', 'it is empty'],
  [`${CLEAN}[1,"o","cut`, 'line 3 is not asciicast v2'],
  ['{"version":2,"width":1e9,"height":24}', 'line 1 is not asciicast v2 (width'],
])('the broken recording %j is named, with the cause', async (content, cause) => {
  await expect(read(content)).rejects.toThrow(`a.cast: ${cause}`);
});
