/**
 * Each agent, recorded in a tiny terminal and in a wide one. The mock model ran a command, wrote a file, asked a
 * question (not of Codex), answered, was interrupted in its next answer, and then failed.
 */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readCast } from '@muster/verdict/cast';
import { expect, test } from 'vitest';
import { changesIn, MODES } from './score.ts';

const FOLDER = join(import.meta.dirname, 'sizes');
const CASES = readdirSync(FOLDER)
  .flatMap((file) => (['every signal', 'no hooks and no OSC 7501'] as const).map((mode) => ({ file, mode })))
  // There a toast covers OpenCode's error, so only its hook tells of it.
  .filter(({ file, mode }) => file !== 'opencode-40x14.cast.gz' || mode === 'every signal');

test.each(CASES)('$file with $mode has each dialog and each result once', async ({ file, mode }) => {
  const changes = changesIn(MODES[mode](await readCast(join(FOLDER, file))));
  // A tool that takes no time may leave no `working` between two dialogs.
  const stops = changes.filter(({ state }) => state !== 'working');
  const question = file.startsWith('codex') ? '' : ' question';
  expect(stops.map(({ state }) => state).join(' ')).toBe(
    `idle permission permission${question} done interrupted error exited`,
  );
  expect(stops[1]?.detail?.dialog).not.toBe(stops[2]?.detail?.dialog);
  if (question) expect(stops[3]?.detail?.text).toMatch(/the service use\? \(Postgres · SQLite/);
});
