import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { linesBackwards, linesFrom, MAX_LINE_BYTES } from './lines.ts';

const folder = mkdtempSync(join(tmpdir(), 'lines-'));
const path = join(folder, 'file.jsonl');
afterAll(() => rmSync(folder, { recursive: true }));

async function recordsOf(lines) {
  const records = [];
  for await (const { record } of lines) if (record !== undefined) records.push(record);
  return records;
}

test('however a file grows, each record is read once and whole, and backwards gives the same', async () => {
  const record = fc.record({
    text: fc.string({ unit: 'grapheme' }),
    pad: fc.constantFrom('', '', 'é'.repeat(150_000)),
  });
  const file = fc.tuple(
    fc.array(record, { maxLength: 5 }),
    fc.constantFrom('\n', '\r\n', '\n\n'),
    fc.constantFrom('', '\ufeff'),
  );
  const property = fc.asyncProperty(
    file,
    fc.array(fc.nat(), { maxLength: 4 }),
    async ([[...records], ending, mark], cuts) => {
      const bytes = Buffer.from(mark + records.map((each) => JSON.stringify(each) + ending).join(''));
      const ends = [...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
      const read = [];
      let offset = 0;
      writeFileSync(path, '');
      for (const [index, end] of ends.entries()) {
        appendFileSync(path, bytes.subarray(ends[index - 1] ?? 0, end));
        for await (const line of linesFrom(path, offset)) {
          offset = line.end;
          if (line.record !== undefined) read.push(line.record);
        }
      }
      expect(read).toEqual(records);
      expect((await recordsOf(linesBackwards(path))).toReversed()).toEqual(records);
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 40 });
});

test('a line that is too long to hold is passed over, and a missing file is empty', async () => {
  writeFileSync(path, `{"a":1}\n{"image":"${'x'.repeat(MAX_LINE_BYTES)}"}\n{"b":2}\n`);
  expect(await recordsOf(linesFrom(path, 0))).toEqual([{ a: 1 }, { b: 2 }]);
  expect(await recordsOf(linesBackwards(path))).toEqual([{ b: 2 }, { a: 1 }]);
  expect(await recordsOf(linesFrom(join(folder, 'none'), 0))).toEqual([]);
});
