import { expect, test } from 'vitest';
import { alertCard, sessionCard } from './cards.ts';

const asking = (state, detail) =>
  sessionCard({
    id: 's',
    name: 'one',
    agent: 'claude',
    state,
    detail: { text: 'Asks', dialog: 'd', ...detail },
  });
const labels = ({ buttons }) => buttons.map(({ label }) => label);

test("a dialog's buttons mirror its options", () => {
  const card = asking('permission', { command: 'ls', whole: true, options: ['Yes', 'No'] });
  expect(labels(card)).toEqual(['1. Yes', '2. No']);
  expect(labels(asking('permission', { command: 'ls', whole: true }))).toEqual(['Allow', 'Deny']);
});

test.each([
  ['was read from the screen', 'permission', { command: 'ls' }],
  ['is not known', 'permission', { tool: 'mcp__db__query' }],
  ['is too long for a message', 'permission', { command: `ls ${' '.repeat(4000)}; rm -r ~`, whole: true }],
  [
    'grows too long when its hidden characters are shown',
    'permission',
    { command: '\u200B'.repeat(500), whole: true },
  ],
  ['comes with a question', 'question', { command: 'ls' }],
])('a command that %s can only be denied', (_, state, detail) => {
  const card = asking(state, { ...detail, options: ['Yes', 'No'] });
  expect(labels(card)).toEqual(['Deny']);
  expect(card.dialog.takesText).toBe(false);
});

test('a reply can answer a question, but never a permission, where "Yes" would approve', () => {
  expect(asking('question', { question: 'Which?', options: ['A'] }).dialog.takesText).toBe(true);
  expect(asking('permission', { command: 'ls', whole: true }).dialog.takesText).toBe(false);
});

test('a red build can be fixed or run again', () => {
  const alerts = [{ kind: 'ci', title: 'Red', workspace: 'w', session: null }];
  expect(labels(alertCard({ title: 'Red', body: '', alerts }))).toEqual(['Fix', 'Rerun']);
});
