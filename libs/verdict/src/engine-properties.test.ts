import { claudeRules } from '@muster/agents/rules/claude';
import { isDialog, REPORTABLE_STATES } from '@muster/protocol/states';
import { Verdict } from '@muster/protocol/status';
import type { Frame } from '@muster/protocol/terminal';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { advance, begin, type Knowledge, type Signal, verdictOf } from './engine.ts';
import { claudeDialog, claudeScreen } from './testing.ts';

const FINISHED = claudeScreen(['❯ Go', '✻ Baked for 2s']);
const SCREENS = [
  [],
  claudeScreen([]),
  claudeScreen(['❯ Go', '✻ Baking…']),
  FINISHED,
  claudeDialog('a'),
  claudeDialog('b'),
];
const HOOKS = ['UserPromptSubmit', 'PreToolUse', 'PermissionRequest', 'Stop', 'StopFailure', 'Interrupt'];
const KEYBOARD = { bracketedPaste: true, applicationCursor: false, kittyFlags: 0, modifyOtherKeys: 0 };

function frameOf(lines: string[], rest: Partial<Frame> = {}): Signal {
  const cursor = { col: 0, row: 0, visible: true };
  const frame = {
    cols: 80,
    rows: 24,
    revision: 0,
    lines,
    dim: [],
    cursor,
    title: '',
    reports: [],
    keyboard: KEYBOARD,
  };
  return { type: 'frame', frame: { ...frame, ...rest } };
}

const seq = fc.integer({ min: 1, max: 50 });
const said = fc.constantFrom('working', 'idle', 'done', 'blocked', 'error', 'clear');
const anyFrame = fc
  .record({
    lines: fc.constantFrom(...SCREENS),
    title: fc.constantFrom('', '◐ Go', '✳ Go'),
    reports: fc.array(
      fc.record({ seq, code: fc.constant(7501), data: said.map((state) => `state=${state}`) }),
      { maxLength: 1 },
    ),
    key: fc.option(fc.record({ seq, kind: fc.constantFrom('enter', 'escape', 'other') }), { nil: undefined }),
  })
  .map(({ lines, ...rest }) => frameOf(lines, rest));
const anySignal = fc.oneof<fc.Arbitrary<Signal>[]>(
  anyFrame,
  anyFrame,
  fc
    .constantFrom(...HOOKS)
    .map((name) => ({ type: 'hook', payload: { session_id: 'A', hook_event_name: name } })),
  fc.jsonValue({ maxDepth: 1 }).map((payload) => ({ type: 'hook', payload })),
  fc.constantFrom(...REPORTABLE_STATES).map((state) => ({ type: 'report', state })),
);
const history = fc.array(fc.tuple(fc.constantFrom(1, 50, 700, 8000), anySignal), {
  maxLength: 30,
  size: 'max',
});

/** Gives what is known after each signal and each timer, until no timer is left. */
function run(steps: [number, Signal][], between = (known: Knowledge) => known) {
  const all = [begin(1000)];
  let now = 1000;
  const take = (signal: Signal) => all.push(advance(claudeRules, between(all.at(-1)!), signal, now));
  const runTo = (time: number) => {
    for (let wake; (wake = all.at(-1)!.wakeAt) !== undefined && wake <= time; take({ type: 'time' })) {
      expect(all.length).toBeLessThan(1000);
      now = wake;
    }
    now = time;
  };
  for (const [gap, signal] of steps) {
    runTo(now + gap);
    take(signal);
  }
  runTo(now + 3_600_000);
  return all;
}

const check = (holds: (steps: [number, Signal][]) => void) =>
  fc.assert(fc.property(history, holds), { seed: 1, numRuns: 200 });

test('any history gives valid verdicts, and in the end leaves no timer', () => {
  check((steps) => {
    const all = run(steps);
    for (const known of all) Verdict.parse(verdictOf(known));
    expect(all.at(-1)?.wakeAt).toBeUndefined();
  });
});

test('a restart between any two signals changes no verdict', () => {
  check((steps) => {
    expect(run(steps, (known) => JSON.parse(JSON.stringify(known))).map(verdictOf)).toEqual(
      run(steps).map(verdictOf),
    );
  });
});

test('whatever came before, a dialog that appears on the screen needs you', () => {
  check((steps) => {
    const last = run([...steps, [1, frameOf(FINISHED)], [1, frameOf(claudeDialog('c'))]]).at(-1)!;
    expect(verdictOf(last)).toMatchObject({ state: 'permission', needsYou: true, detail: { command: 'c' } });
  });
});

test('whatever came before, a screen that ends at a result does not stay busy', () => {
  check((steps) => {
    const last = run([...steps, [1, frameOf(claudeScreen([]))], [1, frameOf(FINISHED)]]).at(-1)!;
    expect(last.current.state).toMatch(/^(idle|done|interrupted|error)$/);
  });
});

test('only a dialog has an id, and no id comes back', () => {
  check((steps) => {
    const all = run(steps).map(({ current }) => current);
    expect(all.filter(({ state, detail }) => detail?.dialog && !isDialog(state))).toEqual([]);
    const ids = all.map(({ detail }) => detail?.dialog);
    const opened = ids.filter((id, index) => id && id !== ids[index - 1]);
    expect(opened).toEqual([...new Set(opened)]);
  });
});

test('nothing brings an ended program back', () => {
  check((steps) => {
    const states = run([[1, { type: 'exit' }], ...steps]).map(({ current }) => current.state);
    expect(new Set(states.slice(2))).toEqual(new Set(['exited']));
  });
});
