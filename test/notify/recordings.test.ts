import { claudeRules } from '@muster/agents/rules/claude';
import { Simulation, START } from '@muster/notify/testing';
import type { Cast } from '@muster/verdict/cast';
import type { Change } from '@muster/verdict/replay';
import { claudeScreen, draw, hook, play } from '@muster/verdict/testing';
import { expect, test } from 'vitest';
import { changesIn, load, RECORDINGS } from '../status/score.ts';

const KINDS = { permission: 'needs-you', question: 'needs-you', done: 'done', error: 'error' };

/** Labels mark changes of state, so they miss a second dialog in a row, and that an exit cut a turn short. */
function labelled(name: string, { events }: Cast) {
  const kinds = events.flatMap(([, kind, state]) => (kind === 'm' && KINDS[state]) || []);
  if (name.endsWith('/two-dialogs')) return ['needs-you', 'needs-you', 'done'];
  return name.endsWith('/kill9') ? [...kinds, 'error'] : kinds;
}

function told(changes: Change[]) {
  const run = new Simulation();
  for (const { t, state, ...verdict } of changes)
    run
      .wait(START + t * 1000 - run.now)
      .verdict('s', state, { ...verdict, since: new Date(run.now).toISOString() });
  const raised = run.wait(5000).sent.filter(({ action }) => action === 'raise');
  return raised.flatMap(({ alerts }) => alerts.map(({ kind }) => kind));
}

test('each wait and each finished turn in the recordings is one alert, and an interrupt is none', async () => {
  const casts = await Promise.all(RECORDINGS.map(async (name) => [name, await load(name)] as const));
  expect(casts.filter(([name]) => name.includes('interrupt')).length).toBeGreaterThan(5);
  expect(casts.map(([name, cast]) => `${name}: ${told(changesIn(cast))}`)).toEqual(
    casts.map(([name, cast]) => `${name}: ${labelled(name, cast)}`),
  );
});

test('a question that arrives only as PreToolUse is one alert', () => {
  const questions = [{ question: 'Which colour?', options: [{ label: 'Red' }] }];
  const { changes } = play(claudeRules, [
    hook(1, 'UserPromptSubmit'),
    hook(2, 'PreToolUse', { tool_name: 'AskUserQuestion', tool_input: { questions } }),
    hook(8, 'Notification'),
  ]);
  expect(told(changes)).toEqual(['needs-you']);
});

test('a prompt hook, then Esc and no further hook, is no alert', () => {
  const { changes, states } = play(claudeRules, [
    draw(0.2, claudeScreen([])),
    hook(1, 'UserPromptSubmit'),
    draw(1, claudeScreen(['❯ Go', '✻ Baking…'])),
    [3, 'i', '\x1b'],
    draw(3.1, claudeScreen([], [], 'Go')),
  ]);
  expect([states, told(changes)]).toEqual(['idle working interrupted', []]);
});
