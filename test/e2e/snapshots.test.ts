import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Screen } from '@muster/screen/screen';
import { stateOf } from '@muster/screen/testing';
import { readCast } from '@muster/verdict/cast';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../rig/paths.ts';

const FOLDER = join(REPOSITORY, 'test/recordings');
const files = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' }).filter((name) =>
  name.endsWith('.cast.gz'),
);
const CUTS = 3;

test('there are recordings to cut', () => expect(files.length).toBeGreaterThan(100));

test.for(files)('a viewer that joins %s at any byte has the unbroken terminal', async (file) => {
  const { header, events } = await readCast(join(FOLDER, file));
  const steps = events.filter(([, kind]) => kind === 'o' || kind === 'r');
  const length = steps.reduce((sum, [, kind, text]) => sum + (kind === 'o' ? Buffer.byteLength(text) : 0), 0);
  const cuts = fc
    .sample(fc.noBias(fc.nat(length - 1)), { seed: length, numRuns: CUTS })
    .sort((a, b) => a - b);
  const size = { cols: header.width, rows: header.height };
  const [unbroken, host] = [new Screen(size), new Screen(size)];
  const viewers: Screen[] = [];
  const pass = (bytes: Uint8Array) => {
    const shown = host.write(bytes);
    for (const viewer of viewers) viewer.write(shown);
  };
  const expectAllSame = () => {
    const expected = stateOf(unbroken);
    for (const screen of [host, ...viewers]) expect(stateOf(screen)).toEqual(expected);
  };

  let offset = 0;
  for (const [, kind, text] of steps) {
    if (kind === 'r') {
      const [cols = 0, rows = 0] = text.split('x').map(Number);
      for (const screen of [unbroken, host, ...viewers]) screen.resize({ cols, rows });
      continue;
    }
    const bytes = Buffer.from(text);
    const here = cuts.map((cut) => cut - offset).filter((cut) => cut >= 0 && cut < bytes.length);
    unbroken.write(bytes);
    for (const [index, cut] of here.entries()) {
      pass(bytes.subarray(here[index - 1] ?? 0, cut));
      const viewer = new Screen(host.size);
      viewer.write(host.snapshot({ history: 1000 }));
      viewers.push(viewer);
    }
    pass(bytes.subarray(here.at(-1) ?? 0));
    // A later repaint could hide a wrong snapshot, so they are also compared at once.
    if (here.length > 0) expectAllSame();
    offset += bytes.length;
  }
  expect(viewers).toHaveLength(CUTS);
  expectAllSame();
});
