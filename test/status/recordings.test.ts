import type { Cast } from '@muster/verdict/cast';
import { describe, expect, test } from 'vitest';
import { lateHooks, paced, rechunked } from './perturb.ts';
import {
  changesIn,
  load,
  MODES,
  quantile,
  RECORDINGS,
  recordingsFor,
  score,
  without,
  withoutOsc,
} from './score.ts';

const casts = new Map(await Promise.all(RECORDINGS.map(async (name) => [name, await load(name)] as const)));
const castOf = (name: string) => casts.get(name)!;

/** The agent itself drew the result 0.63 s after its label, and the throttle adds the rest. */
const KNOWN_LATE = ['opencode/plain: done was 0.81 s late'];

function scores(change: (cast: Cast) => Cast, names = RECORDINGS) {
  const all = names.map((name) => ({ name, ...score(change(castOf(name))) }));
  const faultsOf = (some: typeof all) =>
    some.flatMap(({ name, faults }) => faults.map((fault) => `${name}: ${fault}`));
  return {
    faults: faultsOf(all),
    wrong: faultsOf(all.filter(({ wrong }) => wrong)),
    delays: all.flatMap(({ delays }) => delays),
  };
}

// These times are the recordings' own, on a virtual clock, so the machine's load cannot change them.
test.each([
  ['every signal', []],
  ['no hooks', KNOWN_LATE],
  ['no hooks and no OSC 7501', KNOWN_LATE],
] as const)('with %s, each recording gets the right states, on time', (mode, allowed) => {
  const { faults, delays } = scores(MODES[mode], recordingsFor(mode));
  expect(faults).toEqual(allowed);
  expect(quantile(delays, 0.5)).toBeLessThanOrEqual(0.1);
  expect(quantile(delays, 0.95)).toBeLessThanOrEqual(0.4);
});

describe('the states stay right', () => {
  const changes: Record<string, (cast: Cast) => Cast> = {
    'when reads are cut anywhere': (cast) => rechunked(cast, 1, 30),
    'when reads are cut anywhere, with no hooks': (cast) => rechunked(without(cast, 'h'), 2, 30),
    'when hooks are late': (cast) => lateHooks(cast, 3, 300),
    'on a faster machine': (cast) => paced(cast, 0.6),
    'on a slower machine': (cast) => paced(cast, 2),
    'with no title and no progress bar': (cast) => withoutOsc(cast, '0|2|9'),
    'with no keys, as `muster record` leaves them out': (cast) => without(cast, 'i'),
  };
  test.each(Object.entries(changes))('%s', (_, change) => expect(scores(change).wrong).toEqual([]));
});

describe.each(['every signal', 'no hooks and no OSC 7501'] as const)('with %s', (mode) => {
  test('a dialog keeps one id, however the reads are cut, and the next has another', () => {
    for (const [name, cast] of casts) {
      const dialogs = changesIn(rechunked(MODES[mode](cast), 4)).flatMap(
        ({ detail }) => detail?.dialog ?? [],
      );
      const labelled = cast.events.filter(
        ([, kind, text]) => kind === 'm' && /permission|question/.test(text),
      );
      // Gemini shows its second dialog for a moment before the first.
      const inRow = name === 'gemini/two-dialogs' ? 3 : 2;
      expect([name, new Set(dialogs).size]).toEqual([
        name,
        name.endsWith('two-dialogs') ? inRow : labelled.length,
      ]);
    }
  });

  const BUILD = 'sleep 4 && touch build.log';
  const DATABASES = expect.arrayContaining(['Postgres', 'SQLite']);
  test.each([
    ['claude/bash-permission-approved', { tool: 'Bash', command: './build.sh 6' }],
    [
      'claude/narrow-permission',
      { options: expect.arrayContaining(['Yes, and don’t ask again for: ./build.sh 2 *']) },
    ],
    ['claude/edit-permission', { command: expect.stringMatching(/greet\.js$/) }],
    ['claude/ask-user-question', { question: 'Which database should we use?', options: DATABASES }],
    ['claude-2.1.287/ask-user-question', { question: 'Which database should we use?', options: DATABASES }],
    ['claude/trust', { question: 'Trust this folder?', options: ['No, exit', 'Yes, I trust this folder'] }],
    ['claude/api-error', { errorKind: 'transient', text: expect.stringContaining('529 Overloaded') }],
    ['codex/narrow-permission', { command: BUILD }],
    ['codex/question', { question: 'Which database should I use?', options: DATABASES }],
    ['codex/api-error', { errorKind: 'other', text: 'The request was malformed' }],
    ['gemini/narrow-permission', { tool: 'Shell', command: BUILD }],
    ['gemini/question', { question: 'Which database should I use?', options: DATABASES }],
    ['gemini/quota-dialog', { errorKind: 'usage-limit' }],
    ['opencode/narrow-permission', { command: BUILD, options: ['Allow once', 'Allow always', 'Reject'] }],
    ['opencode/question', { question: 'Which database should I use?' }],
    ['opencode/api-error', { errorKind: 'other', text: 'The request was malformed' }],
  ])('%s says what is asked or what went wrong', (name, detail) => {
    expect(changesIn(MODES[mode](castOf(name))).findLast(({ needsYou }) => needsYou)?.detail).toMatchObject(
      detail,
    );
  });
});
