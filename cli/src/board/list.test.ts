import { byUrgency, STATES } from '@muster/protocol/states';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LOOKS } from '../output/session.ts';
import { pictureOf } from './picture.tsx';
import { minutesAgo, pull, session, Stand, workspace } from './testing.ts';
import { widthOf } from './text.ts';

const order = (stand) =>
  stand.board.sections.map(({ title, items }) => [title, ...items.map(({ id }) => id)]);
const shop = { id: 'shop', name: 'shop', path: '/code/shop' };

const mixed = () => ({
  sessions: [
    session('asks', 'permission', { since: minutesAgo(5), detail: { text: 'Bash: make', dialog: 'd1' } }),
    session('busy', 'working'),
    session('loose', 'done'),
    session('mends'),
  ],
  workspaces: [
    workspace('calm', { sessions: ['asks'] }),
    workspace('red', { sessions: ['mends'] }),
    workspace('cart', { sessions: ['busy'], project: shop }),
    workspace('gone', { archived: true }),
  ],
  pulls: new Map([['red', pull('failed')]]),
});

test('it opens on what needs you, even if the workspaces are heard of before the sessions', () => {
  const { sessions, ...rest } = mixed();
  const stand = new Stand({ ...rest, sessions: undefined }).send({ type: 'records', change: { sessions } });
  expect(stand.board.selected).toBe('asks');
});

test('what needs you comes first, then the busiest project', () => {
  const stand = new Stand(mixed());
  expect(order(stand)).toEqual([
    ['NEEDS YOU', 'asks', 'workspace red', 'mends'],
    ['shop', 'workspace cart', 'busy'],
    ['NO WORKSPACE', 'loose'],
    ['app', 'workspace calm'],
  ]);
  expect(stand.look()).toMatch(
    /2 need you[^]*permission +5m.*\n.*Bash: make[^]*fix\/red +\+12 -3 +#7 ✗.*\n +Failed: test/,
  );
});

test('tab groups by state, and keeps a red build in sight', () => {
  expect(order(new Stand(mixed()).type('\t'))).toEqual([
    ['NEEDS YOU', 'asks', 'workspace red'],
    ['WORKING', 'busy'],
    ['DONE, NOT SEEN', 'loose'],
    ['AT REST', 'mends'],
  ]);
});

test('the filter selects the best match, which keeps its workspace above it', () => {
  const stand = new Stand(mixed()).type('/bsy');
  expect(order(stand)).toEqual([['shop', 'workspace cart', 'busy']]);
  expect(stand.board.selected).toBe('busy');
  expect(stand.type('zzz').look()).toContain('Nothing matches');
});

test('the selection stays on its session when the order changes, and passes on when it goes', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((name) => session(name));
  const stand = new Stand({ sessions: [a, b, c] }).type('j');
  stand.send({ type: 'records', change: { sessions: [session('c', 'question'), a, b] } });
  expect(stand.board.selected).toBe('b');
  stand.send({ type: 'records', change: { sessions: [c, a] } });
  expect(stand.board.selected).toBe('a');
});

test('without colour, each state has its own sign and its word, and so has a quiet session', () => {
  const sessions = [
    ...STATES.map((state) => session(`s${state.length}`, state, { id: state })),
    session('slow', 'working', { quiet: true }),
  ];
  const screen = new Stand({ sessions: sessions.sort(byUrgency) }, { cols: 60, rows: 50 }).look();
  for (const state of STATES) expect(screen).toMatch(new RegExp(`[${LOOKS[state].sign}] s\\d+ +${state} `));
  expect(screen).toMatch(/slow +working, quiet/);
});

test('the pane has the model, the context, the tokens, the badges, and why there is no CI', () => {
  const tokens = { input: 10_000, cached: 0, output: 2000 };
  const usage = { model: 'gpt-5', contextTokens: 50_000, contextWindow: 200_000, tokens, windows: [] };
  const stand = new Stand({
    sessions: [session('one', 'idle', { usage })],
    workspaces: [workspace('one', { sessions: ['one'], badges: [{ pass: '/review', state: 'stale' }] })],
    pulls: new Map([['one', { pull: null, problem: 'There is no token.', checked: null, needsYou: false }]]),
  });
  expect(stand.look()).toMatch(/Review +\/review stale[^]*No CI: There is no token\./);
  expect(stand.type('j').look()).toContain('gpt-5 · context 25% · 12k tokens');
});

test('the last of 500 sessions can be reached, and a frame holds only what is in sight', () => {
  const sessions = Array.from({ length: 500 }, (_, at) => session(`agent-${at}`));
  const screen = new Stand({ sessions }).type('G').look();
  expect(screen).toMatch(/▌ ○ agent-499 /);
  expect(screen).not.toContain('agent-400');
});

test('whatever is typed, at any size and with any text, a frame fits and steers nothing', () => {
  const nasty = fc.string({
    unit: fc.constantFrom('a', ' ', '漢', '👩‍💻', '\x1b[2J', '\x1b[8m', '\n', '\u202e', '\t'),
    maxLength: 60,
  });
  const keys = fc.string({ unit: fc.constantFrom(...'jjjazpsNri?/xPMt1G\t\r'), maxLength: 6 });
  const size = fc.record({ cols: fc.integer({ min: 10, max: 220 }), rows: fc.integer({ min: 3, max: 60 }) });
  const fits = fc.property(nasty, keys, size, (text, typed, { cols, rows }) => {
    const detail = { text, command: text, dialog: 'd', options: [text] };
    const stand = new Stand(
      {
        sessions: [session('a', 'permission', { name: text, topic: text, cwd: text, detail }), session('b')],
        workspaces: [workspace('w', { name: text, branch: text, blocker: text, sessions: ['a', 'b'] })],
        pulls: new Map([['w', pull('failed', { title: text })]]),
      },
      { cols, rows },
    );
    const lines = stand.type(typed).look().split('\n');
    expect(lines).toHaveLength(rows);
    expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(cols);
    const output = pictureOf(stand.board).rows.join('');
    expect(output.replace(/\x1b\[(0|1|2|7|22|27)m/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
  });
  fc.assert(fits, { seed: 1, numRuns: 60 });
});
