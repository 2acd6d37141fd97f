import { expect, test } from 'vitest';
import { MAX_OTHERS } from './feed.ts';
import { MAX_WAITING } from './outbox.ts';
import { Simulation, START } from './testing.ts';

const MINUTE = 60_000;
const SINCE = new Date(START).toISOString();
const told = ({ sent }) => sent.map(({ action, title, at }) => `${(at - START) / 1000} ${action} ${title}`);
const feed = ({ ledger }) => ledger.entries.map(({ alert }) => alert);
const message = (cause, rest = {}) => ({
  type: 'news',
  news: { kind: 'message', title: cause, cause, ...rest },
});

test('a wait is told once, reminded of once after ten minutes, and withdrawn from both messages', () => {
  const run = new Simulation().verdict('a', 'permission').wait(5000);
  run
    .restart()
    .verdict('a', 'permission', { since: SINCE })
    .wait(60 * MINUTE - 5000);
  run
    .restart()
    .verdict('a', 'working')
    .wait(60 * MINUTE);
  expect(told(run)).toEqual([
    '1 raise a needs you (permission)',
    '601 remind Still waiting: a needs you (permission)',
    '3600 withdraw a needs you (permission)',
    '3600 withdraw a needs you (permission)',
  ]);
  expect(run.sent.map((each) => each.message)).toEqual([0, 1, 0, 1].map((index) => run.sent[index].seq));
  expect(feed(run)).toMatchObject([{ ended: 'settled', read: true }]);
});

test('an interrupt, a plain exit and a dialog that closes within the delay are not told', () => {
  const run = new Simulation().verdict('a', 'working').verdict('a', 'interrupted').verdict('a', 'exited');
  run
    .verdict('b', 'question')
    .wait(900)
    .verdict('b', 'working')
    .wait(60 * MINUTE);
  expect(told(run)).toEqual([]);
});

test('an error, and an exit in the middle of a turn, are told', () => {
  const run = new Simulation().verdict('a', 'error').wait(2000).verdict('b', 'exited', { needsYou: true });
  expect(told(run.wait(2000))).toEqual(['1 raise a hit an error', '3 raise b exited']);
});

test('a dialog whose words or kind come late is one alert, with its id and no secret', () => {
  const run = new Simulation()
    .verdict('a', 'question', { detail: { text: 'Waits', dialog: 'd1' } })
    .wait(100);
  run
    .verdict('a', 'permission', { detail: { text: 'Bash: TOKEN=hunter2 ./deploy', dialog: 'd1' } })
    .wait(2000);
  expect(run.sent).toMatchObject([
    { body: 'Bash: TOKEN=*** ./deploy', alerts: [{ session: 'a', dialog: 'd1' }] },
  ]);
  run.verdict('a', 'permission', { detail: { text: 'Bash: ls', dialog: 'd2' } }).wait(2000);
  expect(run.sent.map(({ action }) => action)).toEqual(['raise', 'withdraw', 'raise']);
});

test('fifty agents that finish together make one message, led by the one that waits', () => {
  const run = new Simulation();
  for (let index = 0; index < 50; index++) run.verdict(`a${index}`, 'done').wait(40);
  run.verdict('z', 'question').wait(MINUTE);
  expect(told(run)).toEqual(['3 raise 1 needs you, 50 done']);
  expect(run.sent[0].body).toMatch(/^z needs you.*\na0 is done\n[^]*and 46 more$/);
  expect(run.verdict('z', 'working').sent[1]).toMatchObject({ action: 'withdraw', standing: 50 });
});

test('alerts that never pause are still told, every five delays', () => {
  const run = new Simulation();
  for (let index = 0; index < 30; index++) run.signal(message(`m${index}`)).wait(400);
  expect(told(run)).toEqual(['5 raise 13 alerts', '10.2 raise 13 alerts']);
});

test('a result in the session being typed in goes only to the feed, as read', () => {
  const run = new Simulation().type('a').wait(5000).verdict('a', 'done').verdict('b', 'done');
  expect(told(run.wait(60 * MINUTE))).toEqual(['6 raise b is done']);
  expect(feed(run)).toMatchObject([{ read: true, ended: 'seen' }, { read: false }]);
});

test('a wait in the session being typed in is told only once the user has walked away', () => {
  const run = new Simulation()
    .type('a')
    .verdict('a', 'permission')
    .wait(30_000)
    .type('a')
    .wait(2 * MINUTE);
  expect(told(run)).toEqual(['90 raise a needs you (permission)']);
});

test('a look withdraws a result but not a wait, and a viewer left open hides neither', () => {
  const run = new Simulation()
    .verdict('a', 'done')
    .verdict('b', 'question')
    .verdict('c', 'done', { seen: true });
  run.wait(2000);
  for (const [id, state] of Object.entries({ a: 'done', b: 'question', c: 'done' }))
    run.verdict(id, state, { since: SINCE, seen: true });
  expect(feed(run).map(({ read, ended }) => [read, ended])).toEqual([
    [true, 'seen'],
    [true, null],
    [false, null],
  ]);
});

test('a result outlasts an exit that follows it, until the session is dismissed', () => {
  const run = new Simulation().verdict('a', 'done').wait(10).verdict('a', 'exited').wait(1990);
  run.signal({ type: 'dismissed', session: 'a' });
  expect(told(run)).toEqual(['1 raise a is done', '2 withdraw a is done']);
  expect(run.ledger.causes).toEqual({});
});

test('in quiet hours a result is dropped, and a wait is told once when they end', () => {
  const run = new Simulation({ silentUntil: () => START + 60 * MINUTE });
  run
    .verdict('a', 'done')
    .verdict('b', 'question')
    .wait(120 * MINUTE);
  expect(told(run)).toEqual(['3600 raise b needs you (question)']);
});

test('each channel gets its own kinds, and a muted workspace reaches only the feed', () => {
  const run = new Simulation({
    channelsFor: (kind) => (kind === 'done' ? ['desktop'] : ['desktop', 'telegram']),
    isMuted: ({ workspace }) => workspace === 'noisy',
  });
  run.verdict('a', 'done').verdict('b', 'error').verdict('c', 'error', { workspace: 'noisy' }).wait(MINUTE);
  expect(run.sent.map(({ channel, title }) => [channel, title])).toEqual([
    ['desktop', '1 needs you, 1 done'],
    ['telegram', 'b hit an error'],
  ]);
  expect(feed(run)).toHaveLength(3);
});

test('a red build is told once, and only later news settles it', () => {
  const red = message('run 7', { kind: 'ci', workspace: 'w' });
  const settled = (time) => ({ type: 'checks-settled', workspace: 'w', time: new Date(time).toISOString() });
  const run = new Simulation()
    .signal(red)
    .wait(2000)
    .restart()
    .signal(red)
    .signal(settled(START - 1));
  run.signal({ type: 'read' }).wait(1000).signal(settled(run.now));
  expect(told(run)).toEqual(['1 raise run 7', '3 withdraw run 7']);
});

test('a channel that was away is not given what is over', () => {
  const run = new Simulation().verdict('a', 'question').wait(2000).verdict('a', 'working');
  expect(run.ledger.outbox.map(({ action }) => action)).toEqual(['withdraw']);
});

test('a flood pushes a wait out of neither the feed nor the outbox', () => {
  const run = new Simulation({ remindMs: 0 }).verdict('a', 'question').wait(2000);
  for (let index = 0; index < MAX_OTHERS + 20; index++) run.signal(message(`m${index}`)).wait(2000);
  expect([feed(run).length, run.ledger.outbox.length]).toEqual([MAX_OTHERS + 1, MAX_WAITING]);
  expect([feed(run)[0].kind, run.ledger.outbox[0].alerts[0].kind]).toEqual(['needs-you', 'needs-you']);
});
