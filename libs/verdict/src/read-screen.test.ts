import { claudeRules } from '@muster/agents/rules/claude';
import { codexRules } from '@muster/agents/rules/codex';
import { geminiRules } from '@muster/agents/rules/gemini';
import { opencodeRules } from '@muster/agents/rules/opencode';
import type { StatusRules } from '@muster/agents/status-rules';
import { Screen } from '@muster/screen/screen';
import { expect, test } from 'vitest';
import { readScreen } from './read-screen.ts';
import { claudeDialog, claudeScreen } from './testing.ts';

function read(rules: StatusRules, lines: string[], after = '') {
  const screen = new Screen({ cols: 40, rows: 20 });
  screen.write(Buffer.from(lines.join('\r\n') + after));
  return readScreen(rules, screen.frame(), 'done');
}

const RULE = '─'.repeat(40);
const BOXES = {
  claude: [claudeRules, (text: string) => claudeScreen([], [], text), '\x1b[2mTry "fix it"\x1b[0m'],
  codex: [codexRules, (text: string) => [RULE, `› ${text}`, RULE, '  model · ~'], 'Ask Codex to do anything'],
  gemini: [geminiRules, (text: string) => [RULE, ` > ${text}`, RULE, ' ~'], '  Type your message or @path'],
  opencode: [
    opencodeRules,
    (text: string) => ['  ┃', `  ┃  ${text}`, '  ┃', '  ┃  Build · model', '  ╹▀▀▀▀'],
    'Ask anything… "Fix a TODO in\r\n  ┃  the codebase"',
  ],
} as const;

test.each(Object.entries(BOXES))(
  "%s's draft is what was typed, and a placeholder is none",
  (_, [rules, box, hint]) => {
    expect(read(rules, box('fix the tests')).draft).toBe('fix the tests');
    expect(read(rules, box(hint)).draft).toBe('');
  },
);

test('a suggestion is no draft, even with its first letter under the cursor', () => {
  const box = claudeScreen([], [], '\x1b[7mT\x1b[27;2mry again\x1b[0m');
  expect(read(claudeRules, box, '\x1b[3;3H').draft).toBe('');
});

test('a dialog has no draft, and tells which option Enter would choose', () => {
  const second = claudeDialog('make').map((line) => line.replace('❯ 1', '  1').replace('  2.', '❯ 2.'));
  expect(read(claudeRules, second)).toMatchObject({
    draft: null,
    selected: 1,
    facts: { options: ['Yes', 'No'] },
  });
});

test('a menu that the user opens is neither a dialog nor an input box', () => {
  const menu = [RULE, '  Select model', '  ❯ 1. Default', '    2. Other', '  enter to save · esc to cancel'];
  expect(read(claudeRules, menu)).toMatchObject({ claim: 'unknown', draft: null });
});
