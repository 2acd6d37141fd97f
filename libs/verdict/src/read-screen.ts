import type { StatusRules } from '@muster/agents/status-rules';
import { isDialog, type State } from '@muster/protocol/states';
import type { Frame } from '@muster/protocol/terminal';
import { firstMatch, lastMatch, regex } from './patterns.ts';
import { type Facts, holdsIn, type Reading } from './words.ts';

/** Only the end of a taller screen is read, which bounds the cost of a pattern. */
const MAX_ROWS = 150;
const BORDERS = /^[ │┃]+|[ │┃]+$/g;
const NUMBERED = /^(?<mark>[❯›●>] +)?(?<number>\d{1,2})\. +(?<label>.+)/;
const MARK = /^[❯›●>] +/;

export interface ScreenReading extends Reading {
  /** What is typed in the input box. Null when there is no box. */
  draft: string | null;
  /** The index of the dialog's option that Enter would choose, where the screen marks it. */
  selected?: number;
}

type View = Pick<Frame, 'lines' | 'dim' | 'cols' | 'cursor'>;

/** What the screen alone says. `state` is the session's, since some rules hold only in some states. */
export function readScreen(rules: StatusRules, frame: View, state: State): ScreenReading {
  const end = frame.lines.findLastIndex(Boolean) + 1;
  const top = Math.max(0, end - MAX_ROWS);
  const screen = frame.lines.slice(top, end).join('\n').replaceAll('\u00a0', ' ');
  const box = rules.prompt === undefined ? undefined : lastMatch(rules.prompt, screen);
  const regions = {
    screen,
    'no-prompt': box ? undefined : screen,
    'above-prompt': box && screen.slice(0, box.index).trimEnd(),
    'below-prompt': box && screen.slice(box.index + box[0].length),
  };
  const draft = box ? draftOf(rules, frame, box, top) : null;
  for (const rule of rules.screen) {
    const text = regions[rule.where];
    const match = text !== undefined && holdsIn(rule, state) && firstMatch(rule.match, text);
    if (!match) continue;
    const groups = [match, ...rule.detail.map((pattern) => lastMatch(pattern, text))].map((m) => m?.groups);
    const { options, ...facts } = factsOf(groups);
    const reading = {
      claim: rule.state,
      rule: rule.id,
      weak: rule.weak,
      afterMs: rule.afterMs,
      facts,
      draft,
    };
    if (!isDialog(rule.state)) return reading;
    const { labels, selected } = numberedChoices(text, frame.cols) ?? plainChoices(options ?? '');
    // A dialog's own lines can look like the input box, unless the rule expects both.
    const shownDraft = rule.where === 'above-prompt' || regions['below-prompt']?.trim() ? draft : null;
    return { ...reading, facts: { ...facts, options: labels }, selected, draft: shownDraft };
  }
  return box ? { claim: 'ready', rule: 'prompt', draft } : { claim: 'unknown', rule: 'none', draft };
}

function draftOf(rules: StatusRules, frame: View, box: RegExpExecArray, top: number): string {
  const first = top + box.input.slice(0, box.index).split('\n').length - 1;
  const last = first + box[0].split('\n').length - 1;
  const { cursor } = frame;
  const faint = frame.dim
    .filter(([row]) => row >= first && row <= last)
    // A cursor that the agent draws itself makes the first letter of a suggestion bright.
    .map(
      ([row, from, to]) =>
        [row, row === cursor.row && from === cursor.col + 1 ? cursor.col : from, to] as const,
    )
    .map(([row, from, to]) => frame.lines[row]?.slice(from, to).trim() ?? '');
  const typed = box.groups?.['draft'] ?? '';
  const bare = rules.notDraft === undefined ? typed : typed.replace(regex(rules.notDraft), '');
  return faint.reduce((text, span) => text.replace(span, ''), bare).trim();
}

/** Later groups override earlier ones. */
function factsOf(
  matches: (Record<string, string | undefined> | undefined)[],
): Omit<Facts, 'options'> & { options?: string } {
  const found = matches.flatMap((groups) => Object.entries(groups ?? {}));
  return Object.fromEntries(
    found.flatMap(([name, text]) => (text ? [[name, name === 'options' ? text : unwrap(text)]] : [])),
  );
}

function unwrap(text: string): string {
  return text
    .split('\n')
    .map((line) => line.replace(BORDERS, ''))
    .join(' ')
    .trim();
}

interface Choices {
  labels: string[];
  selected?: number;
}

/** The last list on the screen that is numbered from 1. */
function numberedChoices(text: string, cols: number): Choices | undefined {
  let choices: Choices | undefined;
  let above: { end: number; column: number } | undefined;
  for (const line of text.split('\n')) {
    const bare = line.replace(BORDERS, '');
    const column = line.indexOf(bare);
    const { mark, number, label = '' } = NUMBERED.exec(bare)?.groups ?? {};
    if (number === '1') choices = { labels: [] };
    if (choices && Number(number) === choices.labels.length + 1) {
      if (mark) choices.selected = choices.labels.length;
      choices.labels.push(label.split(/ {2,}/)[0] ?? label);
      above = { end: column + bare.length, column: line.lastIndexOf(label) };
    } else if (choices && above?.column === column && wouldNotFit(bare, cols - above.end)) {
      choices.labels.push(`${choices.labels.pop()} ${bare}`);
      above = { end: column + bare.length, column };
    } else above = undefined;
  }
  return choices;
}

/** Tells the rest of a wrapped label from a description under a short one. */
function wouldNotFit(line: string, room: number): boolean {
  const margin = 3;
  return (line.split(' ')[0] ?? '').length + margin >= room;
}

/** One to a line, or side by side. */
function plainChoices(text: string): Choices {
  const items = text
    .split(/\n| {2,}/)
    .map((item) => item.trim())
    .filter(Boolean);
  const selected = items.findIndex((item) => MARK.test(item));
  return { labels: items.map((item) => item.replace(MARK, '')), ...(selected >= 0 && { selected }) };
}
