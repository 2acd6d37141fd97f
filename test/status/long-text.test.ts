/** Recordings in which the model's text is long or misleading. They have no labels, only a known script. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readCast } from '@muster/verdict/cast';
import { expect, test } from 'vitest';
import { changesIn, MODES, withoutOsc } from './score.ts';

const SIGNALS = {
  'every signal': MODES['every signal'],
  'the screen alone': (cast) => withoutOsc(MODES['no hooks'](cast), '7501|0|2|9'),
};

function casesIn(name: string) {
  const folder = join(import.meta.dirname, name);
  return readdirSync(folder).flatMap((file) =>
    Object.entries(SIGNALS).map(([mode, keep]) => ({
      file,
      mode,
      replay: async () => changesIn(keep(await readCast(join(folder, file)))),
    })),
  );
}

// Five answers: three that quote the agents' dialogs, spinners and errors, one that begins as an API error does, and
// one longer than the screen. Then a command of three lines was allowed, and a long file refused.
test.each(casesIn('quotes'))(
  '$file with $mode takes no quote for the real thing',
  async ({ file, mode, replay }) => {
    const changes = await replay();
    // Claude Code draws such an answer in the very words of an error.
    const fourth = file.includes('claude') && mode === 'the screen alone' ? 'error' : 'done';
    const stops = ['done', 'done', 'done', fourth, 'done', 'permission', 'done', 'permission'];
    expect(changes.map(({ state }) => state).join(' ')).toBe(
      `idle ${stops.map((stop) => `working ${stop}`).join(' ')} interrupted exited`,
    );
    const asked = changes.find(({ state }) => state === 'permission');
    expect(asked?.detail?.command).toMatch(/^for f in [^]*\sdone && sleep 2$/);
  },
);

// A long question, Esc during a command, Esc during a long answer, a long error, and a turn that went well.
test.each(casesIn('stops'))('$file with $mode says how each turn stopped', async ({ replay }) => {
  const stops = (await replay()).map(({ state }) => state).filter((state) => state !== 'working');
  expect(stops.join(' ')).toBe('idle question done permission interrupted interrupted error done exited');
});
