import { expect, test } from 'vitest';
import { failure } from './jobs/outcome.ts';
import { reading } from './modes/reading.ts';
import { minutesAgo, pull, session, Stand, workspace } from './testing.ts';

const asking = (command, dialog = 'd1') =>
  session('api', 'permission', {
    detail: { text: 'Bash', tool: 'Bash', command, dialog, options: ['Yes', 'No'] },
  });

function opened(one) {
  const stand = new Stand({ sessions: [one] }).type('a');
  stand.look();
  return stand;
}

test('an answer is bound to the dialog that was shown', () => {
  expect(opened(asking('make')).type('y').jobs).toMatchObject([
    { kind: 'answer', choice: { kind: 'allow' }, session: { detail: { dialog: 'd1' } } },
  ]);
  const overtaken = opened(asking('make')).send({
    type: 'records',
    change: { sessions: [asking('make clean', 'd2')] },
  });
  expect(overtaken.look()).toContain('has been settled');
  expect(overtaken.type('y1').jobs).toEqual([]);
});

test('nothing is approved before all of it has been on the screen, but it can be denied', () => {
  expect(new Stand({ sessions: [asking('make')] }).type('ay1').jobs).toEqual([]);

  const long = asking(`${'echo ok\n'.repeat(80)}echo the\u202e end`);
  const stand = opened(long).type('y');
  expect(stand.jobs).toEqual([]);
  expect(stand.type('G').look()).toContain('echo the⟨U+202E⟩ end');
  expect(stand.type('y').jobs).toHaveLength(1);
  expect(opened(long).type('tToo long\r').jobs).toMatchObject([
    { choice: { kind: 'deny', reason: 'Too long' } },
  ]);
});

test('a question takes a number or text, and no y', () => {
  const question = session('api', 'question', {
    detail: { text: 'Which?', dialog: 'd', options: ['Redis', 'None'] },
  });
  expect(opened(question).type('y2').jobs).toMatchObject([{ choice: { kind: 'option', number: 2 } }]);
  expect(opened(question).type('tValkey\r').jobs).toMatchObject([
    { choice: { kind: 'text', text: 'Valkey' } },
  ]);
});

test('a prompt that fails is kept, with the lines of a paste', () => {
  const stand = new Stand({ sessions: [session('api')] }).type('p\x1b[200~one\r\nq\x1b[201~\r');
  stand.finish(failure('It is away.')).type('\r');
  expect(stand.jobs).toMatchObject([0, 1].map(() => ({ kind: 'prompt', text: 'one\nq' })));
});

test.each([
  ['continue', session('api', 'error', { detail: { text: 'Overloaded', errorKind: 'transient' } })],
  ['resume', session('api', 'paused', { pid: null })],
  ['resume', session('api', 'exited', { pid: null, needsYou: true })],
])('c is offered to %s', (kind, one) => {
  const stand = new Stand({ sessions: [one] });
  expect(stand.look()).toContain(`c ${kind}`);
  expect(stand.type('c').jobs).toMatchObject([{ kind }]);
});

test('moving over a result leaves it unseen, and the zoom marks it', () => {
  const stand = new Stand({ sessions: [session('a', 'done'), session('b', 'done')] });
  stand.type('j').look();
  expect(stand.jobs).toEqual([]);
  expect(stand.type('zz').jobs).toMatchObject([{ kind: 'seen', session: { id: 'b' } }]);
});

const agents = [
  { id: 'codex', label: 'Codex', path: '/bin/codex', modes: [{ name: 'read-only', summary: 'Only reads' }] },
];

test('the form starts an agent in its own mode, or in a preset', () => {
  const form = () => new Stand({}).type('s').finish({ learned: { agents } });
  expect(form().type('\r').jobs[1].request.program).toMatchObject({ agent: 'codex', mode: undefined });
  const preset = form().type('\t\x1b[C');
  expect(preset.look()).toContain('Only reads');
  expect(preset.type('Look\r').jobs[1].request.program).toMatchObject({ mode: 'read-only', prompt: 'Look' });
});

test.each([
  ['P', 'push'],
  ['M', 'merge'],
  ['d', 'archive'],
])('%s asks first, and only y is a yes', (key, deed) => {
  const stand = new Stand({ workspaces: [workspace('login')], pulls: new Map([['login', pull('passed')]]) });
  expect(stand.type(`${key}\r${key}n`).jobs).toEqual([]);
  expect(stand.type(`${key}y`).jobs).toMatchObject([{ errand: { do: deed } }]);
});

test('a set-up script is agreed to only once read, and Esc returns to the form', () => {
  const stand = new Stand({}).type('N').finish({ learned: { agents } }).type('Fix the login\r');
  const offer = { key: 'y', does: 'run it', doing: 'Making', job: { kind: 'quit' } };
  const script = reading('setup', Array(100).fill('make'), 'Run it?', [offer]);
  stand.finish({ open: script }).look();
  expect(stand.type('y').jobs).toHaveLength(2);
  expect(stand.type('\x1b').look()).toContain('Fix the login');
  stand.type('\r').finish({ open: script }).type('G').look();
  expect(stand.type('y').jobs.at(-1)).toBe(offer.job);
});

test('a slow job takes neither the keyboard nor the selection from what was begun since', () => {
  const stand = new Stand({ sessions: [session('a'), session('b')] }).type('pHello');
  stand.finish({ open: reading('Review', []), select: 'b' });
  expect(stand.board).toMatchObject({ selected: 'a', mode: { kind: 'prompt' } });
});

test('the feed marks what is unread, and Enter goes to its session and reads it', () => {
  const alert = (id, read) => ({
    id,
    read,
    title: `${id} is done`,
    body: '',
    session: id,
    time: minutesAgo(2),
  });
  const stand = new Stand({
    sessions: [session('a'), session('b')],
    alerts: [alert('b', false), alert('a', true)],
  });
  expect(stand.type('i').look()).toMatch(/1 unread[^]*❯ ● b is done +2m\n +a is done/);
  expect(stand.type('\r').jobs).toEqual([{ kind: 'read-alerts', alerts: ['b'] }]);
  expect(stand.board).toMatchObject({ selected: 'b', mode: { kind: 'browse' } });
});
