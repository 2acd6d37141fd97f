import {
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Screen } from '@muster/screen/screen';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { decode, listFiles, pathOf, readJournal } from './format.ts';
import { Journal, LIMITS } from './journal.ts';
import { history, lastScreen, restore } from './replay.ts';

const root = mkdtempSync(join(tmpdir(), 'journal-'));
afterAll(() => rmSync(root, { recursive: true }));

const SIZE = { cols: 20, rows: 5 };
const numbered = (count, from = 1) => Array.from({ length: count }, (_, index) => `line ${from + index}`);
const printed = (lines) => lines.map((line) => `${line}\r\n`).join('');

/** A host's screen and journal, which goes on from whatever is in `folder`. */
function host(limits = {}, folder = join(mkdtempSync(join(root, 't-')), 'journal'), replay = true) {
  const { files } = readJournal(folder);
  const screen = new Screen(SIZE);
  if (replay) restore(files, screen);
  const problems = [];
  const journal = new Journal(folder, screen, (error) => problems.push(error), { ...LIMITS, ...limits });
  journal.continueFrom(files, replay);
  journal.sync();
  const write = (text, readSize = 64) => {
    const bytes = Buffer.from(text);
    for (let at = 0; at < bytes.length; at += readSize) {
      journal.output(bytes.subarray(at, at + readSize));
      screen.write(bytes.subarray(at, at + readSize));
    }
  };
  const paths = () => listFiles(folder).map((name) => pathOf(folder, name));
  const bytes = () => paths().reduce((sum, path) => sum + statSync(path).size, 0);
  return {
    folder,
    screen,
    journal,
    problems,
    write,
    paths,
    bytes,
    lines: () => history(readJournal(folder).files),
  };
}

test('the history is the same however output is cut into reads, segments and hosts', () => {
  const piece = fc.oneof(
    fc.stringMatching(/^[a-z]{1,70}$/),
    fc.constantFrom('\r\n', '\r\n', '\r\n\r\n', 'é漢', '\x1b[31m', '\x1b[0m', '\rspin\x1b[K'),
  );
  const step = fc.record({
    text: fc.array(piece, { maxLength: 12 }),
    readSize: fc.integer({ min: 1, max: 90 }),
    crash: fc.boolean(),
  });
  fc.assert(
    fc.property(
      fc.array(step, { maxLength: 12 }),
      fc.integer({ min: 1, max: 300 }),
      (steps, segmentBytes) => {
        const expected = [];
        const unbroken = new Screen({ ...SIZE, scrolledOff: (line) => expected.push(line) });
        let current = host({ segmentBytes });
        for (const { text, readSize, crash } of steps) {
          unbroken.write(Buffer.from(text.join('')));
          current.write(text.join(''), readSize);
          if (crash) current = host({ segmentBytes }, current.folder);
        }
        expect(current.problems).toEqual([]);
        expect(current.lines().join('\n').trimEnd()).toEqual(
          [...expected, ...unbroken.lines()].join('\n').trimEnd(),
        );
        expect(current.screen.frame().lines).toEqual(unbroken.frame().lines);
        expect(lastScreen(readJournal(current.folder).files, false)).toEqual(unbroken.frame().lines);
      },
    ),
    { seed: 3, numRuns: 100 },
  );
});

test('a flood keeps its last lines, counted whole however they wrap, and no more than a segment besides', () => {
  const { write, lines } = host({ segmentBytes: 30_000, lines: 2000 });
  const all = numbered(9000).map((line) => line.padEnd(50, '.'));
  write(printed(all), 4096);
  const kept = lines();
  expect(kept).toEqual(all.slice(-kept.length));
  expect(kept.length).toBeGreaterThanOrEqual(2000);
  expect(kept.length).toBeLessThan(3500);
});

test('a spinner pushes out no lines and takes no room', () => {
  const { write, lines, bytes } = host({ segmentBytes: 4000 });
  write(printed(numbered(300)));
  for (let turn = 0; turn < 200; turn++)
    write(`${'\r| thinking'.repeat(200)}\r\x1b[Kline ${301 + turn}\r\n`, 4096);
  expect(lines()).toEqual(numbered(500));
  expect(bytes()).toBeLessThan(30_000);
});

test('endless lines cannot grow the journal past its size', () => {
  const { write, bytes } = host({ segmentBytes: 30_000, bytes: 100_000 });
  write('x'.repeat(600_000), 4096);
  expect(bytes()).toBeLessThan(140_000);
});

test('the next host has the scrollback, also from before the last segment', () => {
  const first = host({ segmentBytes: 200 });
  first.write(printed(numbered(100)));
  expect(host({}, first.folder).screen.lines()).toEqual(numbered(100));
});

test('a resize is replayed where it happened', () => {
  const { write, journal, screen, folder } = host();
  write('before\r\n');
  journal.resize({ cols: 40, rows: 3 });
  screen.resize({ cols: 40, rows: 3 });
  write('\x1b[3;35Hafter');
  expect(lastScreen(readJournal(folder).files, false)).toEqual(['before', '', 'after'.padStart(39)]);
});

test('a host that cannot replay starts blank and keeps the old screen as history', () => {
  const first = host();
  first.write(printed(numbered(10)));
  const second = host({ segmentBytes: 10 }, first.folder, false);
  second.write(printed(numbered(20, 11)));
  expect(second.lines()).toEqual(numbered(30));
});

test('a journal that cannot be written says so once, and catches up when it can', () => {
  const { write, folder, journal, problems, lines } = host();
  write(printed(numbered(10)));
  rmSync(folder, { recursive: true });
  writeFileSync(folder, 'in the way');
  for (const from of [11, 21]) {
    journal.sync();
    write(printed(numbered(10, from)));
  }
  expect(problems).toHaveLength(1);
  rmSync(folder);
  journal.sync();
  expect(lines()).toEqual(numbered(30));
});

test('an entry cut short by a crash is not damage', () => {
  const { write, paths, folder } = host();
  write('whole\r\n');
  write('cut short');
  truncateSync(paths()[0], statSync(paths()[0]).size - 3);
  const { files, damaged } = readJournal(folder);
  expect([history(files), damaged]).toEqual([['whole'], []]);
});

test('a damaged file is named, and the others are still read', () => {
  const first = host();
  first.write(printed(numbered(10)));
  const second = host({}, first.folder);
  second.write(printed(numbered(10, 11)));
  writeFileSync(second.paths()[0], 'not a journal');
  const { files, damaged } = readJournal(first.folder);
  expect(damaged).toEqual([second.paths()[0]]);
  expect(history(files)).toEqual(numbered(14, 7));
});

test('no damage to a file makes reading it throw', () => {
  const { write, paths } = host();
  write(printed(numbered(10)), 16);
  const good = readFileSync(paths()[0]);
  fc.assert(
    fc.property(fc.nat(good.length - 1), fc.nat(255), (at, byte) => {
      const { head, entries } = decode(Buffer.from(good).fill(byte, at, at + 1));
      const files = head ? [{ number: 1, type: 'segment', head, entries, bytes: good.length }] : [];
      expect(history(files).length).toBeLessThan(20);
    }),
    { seed: 3, numRuns: 300 },
  );
});

test('only the user can read a journal', () => {
  const { folder, write } = host({ segmentBytes: 100 });
  write(printed(numbered(100)));
  const modes = [folder, ...readdirSync(folder).map((name) => join(folder, name))].map(
    (path) => statSync(path).mode,
  );
  expect(modes.filter((mode) => mode & 0o077)).toEqual([]);
});
