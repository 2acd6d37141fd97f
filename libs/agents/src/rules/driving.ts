import type { DrivingRulesInput } from '../driving-rules.ts';

const r = String.raw;

export const DRIVING = {
  claude: {
    enterDelayMs: 0,
    pasteLimit: { lines: 2, characters: 700 },
    shellMode: r`^─{4}.*\n!`,
    allow: ['^Yes$', '^Yes, manually approve', '^Yes, I trust'],
    other: ['^Type something'],
    numberKeys: true,
  },
  codex: {
    enterDelayMs: 0,
    allow: ['^Yes, proceed', '^Allow$'],
    numberKeys: true,
  },
  gemini: {
    restoresLate: true,
    enterDelayMs: 100,
    allow: ['^Allow once'],
    other: ['^Enter a custom value'],
    numberKeys: true,
  },
  opencode: {
    interrupt: ['escape', 'escape'],
    restoresLate: true,
    enterDelayMs: 0,
    other: ['^Type your own answer'],
    numberKeys: true,
  },
} satisfies Record<string, DrivingRulesInput>;
