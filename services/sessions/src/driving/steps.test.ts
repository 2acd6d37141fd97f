import { DrivingRules } from '@muster/agents/driving-rules';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { afterPaste, beforePaste } from './steps.ts';

const time = (ms) => new Date(ms).toISOString();
const HABITS = { ...DrivingRules.parse({ shellMode: '^!' }), readable: true, guarded: true };
const DIALOG = { options: ['Yes', 'No'] };

/** The paste was the terminal's first write. */
function scene({
  now = 5000,
  state = 'idle',
  since = 0,
  draft = '',
  dialog = null,
  writes = 1,
  entered = null,
  lines = [],
  keyedAt = 0,
  hostPid = 1,
}) {
  const status = { agent: 'claude', state, source: 'screen', since: time(since), detail: null };
  const frame = { lines, key: { seq: writes }, keyboard: { bracketedPaste: true } };
  const entry = { text: 'Fix the test', entered, before: { hostPid: 1, writes: 0 } };
  return {
    entry,
    habits: HABITS,
    look: { status, frame, draft, dialog, keyedAt, guarded: true },
    hostPid,
    now,
  };
}

test('an agent that ignores Enter for 40 s gets only more Enters, and success comes with its turn', () => {
  const progress = { since: 0, shownAt: 0, enters: 0 };
  const waiting = { draft: 'Fix the test', entered: time(1) };
  for (let now = 0; now < 40_000;) {
    const step = afterPaste(scene({ ...waiting, now, writes: 1 + progress.enters }), progress);
    expect(['wait', 'enter']).toContain(step.do);
    if (step.do === 'wait') now = step.until;
    else Object.assign(progress, { enters: progress.enters + 1, enteredAt: now });
  }
  expect(progress.enters).toBe(12);
  const begun = scene({ ...waiting, now: 40_100, state: 'working', since: 40_050, draft: '', writes: 13 });
  expect(afterPaste(begun, progress)).toEqual({ do: 'end', state: 'started' });
  expect(afterPaste(scene({ ...waiting, now: 90_000, writes: 13 }), progress)).toMatchObject({
    state: 'failed',
  });
});

test('nothing is pasted or entered at a dialog, and Enter never sends what someone else has typed', () => {
  const moment = fc.integer({ min: 0, max: 100_000 });
  const scenes = fc.record({
    now: moment,
    since: moment,
    state: fc.constantFrom('starting', 'idle', 'working', 'permission', 'question', 'done', 'error'),
    draft: fc.constantFrom(null, '', 'Fix the test', 'Fix the', 'mine', 'Fix the test and mine'),
    dialog: fc.constantFrom(null, DIALOG),
    writes: fc.integer({ min: 0, max: 4 }),
    entered: fc.option(moment.map(time)),
  });
  const progresses = fc.record({
    since: moment,
    shownAt: moment,
    enters: fc.nat(2),
    sawDialog: fc.boolean(),
  });
  const taken = new Set();
  const property = fc.property(scenes, progresses, (given, progress) => {
    const [first, next] = [
      beforePaste(scene(given), time(given.now)).do,
      afterPaste(scene(given), progress).do,
    ];
    taken.add(first).add(next);
    const free = !given.dialog && ['idle', 'done', 'error'].includes(given.state);
    const alone = given.writes === 1 + progress.enters;
    const ours = given.draft === 'Fix the test' || (alone && ['Fix the', 'mine'].includes(given.draft));
    return (first !== 'paste' || (free && given.draft === '')) && (next !== 'enter' || (free && ours));
  });
  fc.assert(property, { seed: 5, numRuns: 1500 });
  expect([...taken].sort()).toEqual(['end', 'enter', 'paste', 'requeue', 'wait']);
});

test('a turn that began before Enter is not the start of this prompt', () => {
  const earlier = scene({ state: 'working', since: 1000, entered: time(2000), writes: 2 });
  expect(afterPaste(earlier, { since: 1900, enters: 1, enteredAt: 2000 }).do).toBe('wait');
});

test('a prompt waits for the echo of a key, and for the box to leave shell mode', () => {
  expect(beforePaste(scene({ keyedAt: 4900 }), time(0))).toEqual({ do: 'wait', until: 5200 });
  expect(beforePaste(scene({ lines: ['!'] }), time(0)).reason).toContain('shell mode');
});

test('after a crash, text that was never written is queued again, and text in doubt is not', () => {
  const progress = { since: 0, enters: 0 };
  expect(afterPaste(scene({ writes: 0 }), progress)).toEqual({ do: 'requeue' });
  expect(afterPaste(scene({ writes: 0, hostPid: 2 }), progress)).toMatchObject({ state: 'failed' });
});

test('text that a start-up dialog took or wiped is typed again, but not text that may have begun a turn', () => {
  const progress = { since: 0, enters: 0, sawDialog: true };
  const shown = { ...progress, shownAt: 10 };
  expect(afterPaste(scene({ writes: 2 }), progress)).toEqual({ do: 'requeue' });
  expect(afterPaste(scene({ writes: 2, entered: time(20) }), shown)).toEqual({ do: 'requeue' });
  expect(afterPaste(scene({ writes: 3, state: 'done' }), shown)).toMatchObject({ state: 'failed' });
  expect(afterPaste(scene({ writes: 3, entered: time(20) }), { ...shown, enters: 1 }).do).toBe('wait');
});
