import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { defineFormat } from './format.ts';
import { openLog } from './log.ts';
import { Records } from './records.ts';

const FORMAT = defineFormat(z.object({ count: z.int() }));
let folder, log;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'records-'));
  log = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
});
afterEach(() => rmSync(folder, { recursive: true }));

test('changes to a record land in order, in a private file with a format version', async () => {
  const records = new Records(folder, FORMAT);
  for (let count = 0; count < 10; count++) void records.save('a', { count });
  void records.save('b', { count: 1 });
  void records.remove('b');
  await records.settled();
  expect(readdirSync(folder)).toEqual(['a.json']);
  expect(JSON.parse(readFileSync(join(folder, 'a.json'), 'utf8'))).toEqual({ format: 1, count: 9 });
  expect(statSync(join(folder, 'a.json')).mode & 0o777).toBe(0o600);
});

test.each(['', '{"count": 1', '[]', '{"count": "one"}'])(
  'the damaged file %j is kept aside and named',
  async (text) => {
    writeFileSync(join(folder, 'bad.json'), text);
    writeFileSync(join(folder, 'good.json'), '{"format": 1, "count": 2}');
    expect(await new Records(folder, FORMAT).load(log)).toEqual(new Map([['good', { count: 2 }]]));
    const [[, { keptAs }]] = log.error.mock.calls;
    expect(keptAs).toContain('bad.json.damaged');
    expect(readFileSync(keptAs, 'utf8')).toBe(text);
  },
);

test('a file from a newer release stays where it is', async () => {
  writeFileSync(join(folder, 'new.json'), '{"format": 2, "total": 2}');
  expect((await new Records(folder, FORMAT).load(log)).size).toBe(0);
  expect(readdirSync(folder)).toEqual(['new.json']);
  expect(log.error.mock.calls[0][1].cause).toContain('newer Muster');
});

test('an older file goes through each migration that it lacks', async () => {
  const format = defineFormat(z.object({ total: z.int() }), [
    ({ count }) => ({ sum: count }),
    ({ sum }) => ({ total: sum }),
  ]);
  writeFileSync(join(folder, 'a.json'), '{"format": 1, "count": 1}');
  writeFileSync(join(folder, 'b.json'), '{"format": 2, "sum": 2}');
  expect([...(await new Records(folder, format).load(log)).values()]).toEqual([{ total: 1 }, { total: 2 }]);
});

test('a log rotates, and keeps one earlier file', () => {
  const { info } = openLog(join(folder, 'a.log'), 'a');
  for (let line = 0; line < 8; line++) info('x'.repeat(1 << 20));
  expect(readdirSync(folder)).toEqual(['a.log', 'a.log.1']);
  expect(statSync(join(folder, 'a.log')).size).toBeLessThan(3 << 20);
});
