import { DEFAULTS } from '@muster/config/settings';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allowanceOf, metersFor, refusalOf } from './meters.ts';
import { currentWindows } from './windows.ts';

const now = new Date(2027, 2, 10, 12).getTime();
const at = (minutes) => new Date(now + minutes * 60_000).toISOString();
const task = (more = {}) => ({
  agent: 'codex',
  project: 'App',
  state: 'done',
  started: at(-30),
  ended: at(-20),
  tokens: { input: 90, cached: 5000, output: 10 },
  ...more,
});
const meters = (settings, tasks, windows = []) =>
  metersFor({ settings: { ...DEFAULTS, ...settings }, tasks, now }, 'codex', 'App', windows);

test("queued and running tasks count, and yesterday's, another agent's and those that never ran do not", () => {
  const nothing = { input: 0, cached: 0, output: 0 };
  const tasks = [
    task(),
    task({ state: 'queued', started: null, ended: null, tokens: nothing }),
    task({ state: 'running', started: at(-5), ended: null }),
    task({ state: 'cancelled', started: null, tokens: nothing }),
    task({ started: at(-800), ended: at(-721) }),
    task({ agent: 'claude' }),
  ];
  const settings = { 'budgets.codex.runs': 4, 'budgets.codex.tokens': 1000, 'budgets.all.minutes': 30 };
  expect(refusalOf(meters(settings, tasks))).toBeNull();
  expect(allowanceOf(meters(settings, tasks))).toEqual({ tokens: 800, ms: 5 * 60_000 });
  expect(refusalOf(meters({ 'budgets.codex.runs': 3 }, tasks))).toBe(
    'codex has used 3 tasks today, and the budget is 3 (budgets.codex.runs). It resets at 00:00 on 2027-03-11.',
  );
});

test("a project's budget counts only that project, in any letter case", () => {
  const settings = { 'budgets.projects.app.codex.runs': 1 };
  expect(refusalOf(meters(settings, [task({ project: 'other' })]))).toBeNull();
  expect(refusalOf(meters(settings, [task()]))).toContain('the budget for App is 1');
});

test('a full window refuses by default, with the reset that comes last', () => {
  const windows = [
    { minutes: 300, usedPercent: 95, resetsAt: at(60) },
    { minutes: 10_080, usedPercent: 80, resetsAt: at(2 * 1440) },
  ];
  expect(refusalOf(meters({}, [], windows))).toMatch(/80% of its weekly window.*12:00 on 2027-03-12/);
  expect(refusalOf(meters({ 'budgets.codex.weekly': 'none' }, [], windows))).toMatch(
    /95% of its five-hour window.*13:00/,
  );
});

test('a window that has reset is forgotten, and an older reading never lowers a newer', () => {
  const reading = (usedPercent, resetsAt, time = at(0)) => ({
    time,
    windows: [{ minutes: 300, usedPercent, resetsAt }],
  });
  const readings = [
    reading(99, at(-1)),
    reading(98, null, at(-301)),
    reading(40, at(60)),
    reading(10, at(60)),
  ];
  expect(currentWindows(readings, now)).toMatchObject([{ usedPercent: 40 }]);
});

test('one more task never lifts a refusal', () => {
  const tasks = fc
    .record({
      agent: fc.constantFrom('codex', 'claude'),
      project: fc.constantFrom('App', 'b'),
      started: fc.option(fc.integer({ min: -900, max: 50 }).map(at)),
    })
    .map(task);
  const settings = {
    'budgets.codex.runs': 4,
    'budgets.projects.app.all.tokens': 250,
    'budgets.all.minutes': 900,
  };
  const holds = (some, more) =>
    !refusalOf(meters(settings, some)) || refusalOf(meters(settings, [...some, more])) !== null;
  fc.assert(fc.property(fc.array(tasks, { maxLength: 8 }), tasks, holds), { seed: 1 });
});
