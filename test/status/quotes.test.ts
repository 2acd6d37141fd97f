/**
 * Each agent gave five answers: three that quote the dialogs, spinners and errors of the four agents, one that begins
 * as an API error does, and one longer than the screen. Then a command of three lines was allowed, and a long file refused.
 */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readCast } from '@muster/verdict/cast';
import { expect, test } from 'vitest';
import { changesIn, MODES, withoutOsc } from './score.ts';

const FOLDER = join(import.meta.dirname, 'quotes');
const SIGNALS = {
  'every signal': MODES['every signal'],
  'the screen alone': (cast) => withoutOsc(MODES['no hooks'](cast), '7501|0|2|9'),
};
const CASES = readdirSync(FOLDER).flatMap((file) => Object.keys(SIGNALS).map((mode) => ({ file, mode })));

test.each(CASES)('$file with $mode takes no quote for the real thing', async ({ file, mode }) => {
  const changes = changesIn(SIGNALS[mode](await readCast(join(FOLDER, file))));
  // Claude Code draws such an answer in the very words of an error.
  const fourth = file.includes('claude') && mode === 'the screen alone' ? 'error' : 'done';
  const stops = ['done', 'done', 'done', fourth, 'done', 'permission', 'done', 'permission'];
  expect(changes.map(({ state }) => state).join(' ')).toBe(
    `idle ${stops.map((stop) => `working ${stop}`).join(' ')} interrupted exited`,
  );
  const asked = changes.find(({ state }) => state === 'permission');
  expect(asked?.detail?.command).toMatch(/^for f in [^]*\sdone && sleep 2$/);
});
