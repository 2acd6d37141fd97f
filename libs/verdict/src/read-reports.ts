/** Reads what a program says of itself: hooks, OSC 7501, its title and its progress bar. */
import type { StatusRules } from '@muster/agents/status-rules';
import type { State } from '@muster/protocol/states';
import type { Frame, Report } from '@muster/protocol/terminal';
import { printable, shorten } from '@muster/protocol/text';
import { firstMatch } from './patterns.ts';
import { type Facts, holdsIn, type Reading } from './words.ts';

/** Of one field of a hook. A longer command is cut, and ends in "…". */
const MAX_FIELD = 16_000;
const MAX_ITEMS = 50;

type HookRule = StatusRules['hooks'][number];

export interface HookReading {
  rule: HookRule | undefined;
  facts: Facts;
  conversation: string | undefined;
  transcript: string | undefined;
}

export function readHook(rules: StatusRules, payload: unknown, state: State): HookReading {
  const all = (name: keyof StatusRules['hookFields']): string[] | undefined =>
    rules.hookFields[name].map((path) => valuesAt(payload, path)).find((values) => values.length > 0);
  const one = (name: keyof StatusRules['hookFields']): string | undefined => all(name)?.[0];
  return {
    rule: rules.hooks.find((rule) => holdsIn(rule, state) && fits(rule.when, payload)),
    facts: {
      tool: one('tool'),
      command: one('command'),
      question: one('question'),
      options: all('options'),
      message: one('message'),
      errorCode: one('errorCode'),
    },
    conversation: one('conversation'),
    transcript: one('transcript'),
  };
}

/** The last of these reports that a rule can read. */
export function readOsc7501(rules: StatusRules, reports: Report[], state: State): Reading | undefined {
  for (const { code, data } of reports.toReversed()) {
    if (code !== 7501) continue;
    const record = Object.fromEntries(data.split(':').map((pair) => pair.split(/=(.*)/s, 2)));
    const msg = Buffer.from(record.msg ?? '', 'base64').toString();
    const rule = rules.osc7501.find((each) => holdsIn(each, state) && fits(each.when, { ...record, msg }));
    if (!rule) continue;
    const facts = { message: msg || undefined, errorCode: record.kind };
    return { claim: rule.state, rule: rule.id, weak: rule.weak, facts };
  }
  return undefined;
}

/** A title that no rule knows leaves the word to the progress bar, OSC 9;4. */
export function readTitle(
  rules: StatusRules,
  { title, reports }: Pick<Frame, 'title' | 'reports'>,
  state: State,
): Reading {
  const rule = rules.title.find((each) => holdsIn(each, state) && firstMatch(each.match, title));
  if (rule) return { claim: rule.state, rule: rule.id, weak: rule.weak };
  const progress = reports.findLast(({ code, data }) => code === 9 && data.startsWith('4;'))?.data[2];
  if (progress === '1' || progress === '3') return { claim: 'working', rule: 'progress' };
  return progress === '0' ? { claim: 'rest', rule: 'progress-over' } : { claim: 'unknown', rule: 'none' };
}

export function readTopic(rules: StatusRules, title: string): string | undefined {
  const topic = rules.topic === undefined ? undefined : firstMatch(rules.topic, title)?.groups?.['topic'];
  return topic && printable(topic).trim().slice(0, 200);
}

function fits(when: Record<string, string>, payload: unknown): boolean {
  return Object.entries(when).every(([path, pattern]) => {
    const values = valuesAt(payload, path);
    return (values.length > 0 ? values : ['']).some((value) => firstMatch(pattern, value));
  });
}

function valuesAt(payload: unknown, path: string): string[] {
  const step = (value: unknown, key: string): unknown[] => {
    if (key === '*') return Array.isArray(value) ? value.slice(0, MAX_ITEMS) : [];
    return value instanceof Object && Object.hasOwn(value, key) ? [Reflect.get(value, key)] : [];
  };
  return path
    .split('.')
    .reduce((values, key) => values.flatMap((value) => step(value, key)), [payload])
    .filter((value) => ['string', 'number', 'boolean'].includes(typeof value) && value !== '')
    .map(String)
    .map((text) => shorten(text, MAX_FIELD));
}
