/** Turns signals into words, and remembers the little else that weighing them needs. */
import { hash } from 'node:crypto';
import type { StatusRules } from '@muster/agents/status-rules';
import { isDialog, type State } from '@muster/protocol/states';
import type { Frame } from '@muster/protocol/terminal';
import { readOsc7501, readTitle, readTopic } from './read-reports.ts';
import { readScreen } from './read-screen.ts';
import { inTurn, isOutcome, listOf, type Reading, type Source, type Words } from './words.ts';

/** A change of the screen this soon after a key is its echo. */
const ECHO_MS = 300;
/** Two hooks this close together are about the same end of a turn. */
export const SAME_ENDING_MS = 1500;
/** A screen that no rule knows for less than this was being redrawn. */
export const REDRAW_MS = 300;
/** From Enter to an agent's first sign of the turn, on a slow machine. */
export const REACTION_MS = 10_000;
/** Timers and spinners move without any progress. */
const MOTION = /\d[\d.]*\s?m?[hms]\b|[^\p{L}\p{N}]+/gu;

/** Things that are remembered by the time at which they last happened. */
type Moment =
  'frame' | 'progress' | 'hook' | 'typed' | 'enter' | 'escape' | 'submit' | 'command' | 'resize' | 'closed';

export interface Senses {
  words: Words;
  last: Partial<Record<Moment, number>>;
  /** Of the latest frame. Its text is kept only as digests. */
  frame: { reportSeq: number; keySeq: number; size: string; text: string; gist: string };
  draft: 'none' | 'empty' | 'prompt' | 'command' | 'completing';
  dialogShown: boolean;
  topic: string | null;
}

export const NO_SENSES: Senses = {
  words: {},
  last: {},
  frame: { reportSeq: 0, keySeq: 0, size: '', text: digest(''), gist: '' },
  draft: 'none',
  dialogShown: false,
  topic: null,
};

export function hearFrame(
  rules: StatusRules,
  before: Senses,
  frame: Frame,
  state: State,
  now: number,
): Senses {
  const text = frame.lines.join('\n').trim();
  const seen: Senses['frame'] = {
    reportSeq: frame.reports.at(-1)?.seq ?? 0,
    keySeq: frame.key?.seq ?? 0,
    size: `${frame.cols}x${frame.rows}`,
    text: digest(text),
    gist: digest(text.replace(MOTION, '')),
  };
  const screen = readScreen(rules, frame, state);
  const draft = draftKind(screen.draft);
  const key = seen.keySeq === before.frame.keySeq ? undefined : frame.key?.kind;
  const submit = key === 'enter' && !inTurn(state) && draft !== 'command' && draft !== 'none';
  const happened: Record<Exclude<Moment, 'hook'>, boolean> = {
    frame: true,
    progress: seen.gist !== before.frame.gist,
    typed: key === 'other',
    // With a draft in the box, Enter sends the draft and answers nothing.
    enter: key === 'enter' && (draft === 'none' || draft === 'empty'),
    escape: key === 'escape',
    submit,
    command: draft === 'command' || before.draft === 'command',
    // A screen that no rule knows may be half drawn.
    closed: before.dialogShown && screen.claim !== 'unknown' && !isDialog(screen.claim),
    resize: before.frame.size !== '' && seen.size !== before.frame.size,
  };
  const last = { ...before.last };
  for (const [moment, did] of Object.entries(happened)) if (did) last[moment as Moment] = now;

  // A host that took the terminal over counts from the start again.
  const known = seen.reportSeq < before.frame.reportSeq ? 0 : before.frame.reportSeq;
  const reports = frame.reports.filter(({ seq }) => seq > known);
  const { claim, rule, weak, afterMs, facts } = screen;
  let words = say(before.words, 'screen', { claim, rule, weak, afterMs, facts }, now);
  const title = readTitle(rules, frame, state);
  if (words.title || title.claim !== 'unknown') words = say(words, 'title', title, now);
  words = say(words, 'osc7501', readOsc7501(rules, reports, state), now);
  // Someone has answered what was reported, or has gone on to the next thing.
  if (key === 'enter' && words.report?.claim !== 'working') words = { ...words, report: undefined };
  if (submit && draft === 'prompt' && rules.enterStartsTurn)
    words = tell(words, 'keys', { claim: 'working', rule: 'enter' }, now);
  const echo = now - Math.max(last.typed ?? -Infinity, last.resize ?? -Infinity) < ECHO_MS;
  if (seen.text !== before.frame.text && !echo)
    words = tell(words, 'output', { claim: 'working', rule: 'output' }, now);
  return {
    words,
    last,
    frame: seen,
    draft,
    dialogShown: screen.claim === 'unknown' ? before.dialogShown : isDialog(screen.claim),
    topic: readTopic(rules, frame.title) ?? (frame.title ? null : before.topic),
  };
}

/** A turn can start and end between two frames. Its reports are still in the second, and this hears the start. */
export function hearMissedStart(
  rules: StatusRules,
  before: Senses,
  frame: Frame,
  state: State,
  now: number,
): Senses | undefined {
  if (now - (before.last.submit ?? -Infinity) > REACTION_MS) return undefined;
  const reports = frame.reports.filter(({ seq }) => seq > before.frame.reportSeq);
  const titles = reports.filter(({ code }) => code === 0 || code === 2).map(({ data }) => data);
  const readings = {
    osc7501: reports.flatMap((report) => readOsc7501(rules, [report], state) ?? []),
    title: titles.map((title) => readTitle(rules, { title, reports: [] }, state)),
  };
  for (const source of ['osc7501', 'title'] as const) {
    const start = readings[source].find(({ claim }) => claim === 'working');
    // With no word from the screen, the result that it shows next counts as new.
    if (start && start.claim !== readings[source].at(-1)?.claim)
      return { ...before, words: tell({ ...before.words, screen: undefined }, source, start, now) };
  }
  return undefined;
}

export function hearHook(before: Senses, reading: Reading | undefined, now: number): Senses {
  const last = { ...before.last, hook: now, progress: now };
  if (!reading) return { ...before, last };
  const earlier = before.words.hook;
  // OpenCode reports "idle" after an error or a refusal too, which must not turn it into a success.
  const known = isOutcome(earlier?.claim) && earlier.claim !== 'idle' && now - earlier.at < SAME_ENDING_MS;
  const kept = known && reading.claim === 'done' ? { ...earlier, weak: reading.weak } : reading;
  return { ...before, last, words: tell(before.words, 'hook', kept, now) };
}

/** For a moment's news: the word is new even if it says the same again. */
export function tell(words: Words, source: Source, reading: Reading, now: number): Words {
  // Enter is only a guess that a turn began, until the agent itself says so.
  const keys = source !== 'output' && inTurn(reading.claim) ? undefined : words.keys;
  return { ...words, keys, [source]: { ...reading, source, at: now } };
}

/** For what the terminal goes on showing: the word is as old as its claim. */
function say(words: Words, source: Source, reading: Reading | undefined, now: number): Words {
  if (!reading) return words;
  const latest = words[source];
  if (source === 'screen' && reading.claim === 'unknown' && latest && latest.claim !== 'unknown')
    return { ...words, screen: { ...reading, source, at: now, before: latest } };
  const redrawn = latest?.before?.claim === reading.claim && now - latest.at < REDRAW_MS;
  const earlier = redrawn ? latest.before : latest;
  const anew =
    source === 'osc7501' && isDialog(reading.claim) && reading.facts?.message !== earlier?.facts?.message;
  // An agent that is short of CPU starts on its first prompt before it has sent its opening "idle".
  const opening = !latest && source !== 'screen' && ['idle', 'rest'].includes(reading.claim);
  const begun = listOf(words).filter((word) => word.claim === 'working' && word.source !== 'output');
  if (opening && begun.length > 0)
    return tell(words, source, reading, Math.min(...begun.map(({ at }) => at)) - 1);
  if (earlier?.claim !== reading.claim || anew) return tell(words, source, reading, now);
  return { ...words, [source]: { ...earlier, ...reading } };
}

function draftKind(draft: string | null): Senses['draft'] {
  if (draft === null) return 'none';
  if (draft === '') return 'empty';
  if (/^[/!]/.test(draft)) return 'command';
  return /(^|\s)@\S*$/.test(draft) ? 'completing' : 'prompt';
}

function digest(text: string): string {
  return hash('sha1', text, 'base64');
}
