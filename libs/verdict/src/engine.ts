/** The status engine: a pure function from what is known and one more signal to what is known then. */
import type { StatusRules } from '@muster/agents/status-rules';
import { hasEnded, isDialog, type State } from '@muster/protocol/states';
import type { Detail, StatusReport, Verdict } from '@muster/protocol/status';
import type { Frame } from '@muster/protocol/terminal';
import { type Conversation, followConversation } from './conversation.ts';
import { dialogDetail, resultDetail } from './detail.ts';
import { announce, type Dialogs, followDialog, noDialog } from './dialog.ts';
import { readHook } from './read-reports.ts';
import { hearFrame, hearHook, hearMissedStart, NO_SENSES, type Senses, tell } from './senses.ts';
import { type Case, type Decision, weigh, withoutStale } from './weigh.ts';
import { inTurn } from './words.ts';

const QUIET_MS = 5 * 60_000;
/** What is typed this soon after the input box first shows is a prompt that was waiting for it. */
const EAGER_MS = 3000;

export type Signal =
  /** `late` says that it may have been drawn long ago, as the first that is seen after a restart. */
  | { type: 'frame'; frame: Frame; late?: boolean }
  | { type: 'hook'; payload: unknown }
  | ({ type: 'report' } & StatusReport)
  /** `lost` says that the terminal went before its program could give a code, as in a reboot. */
  | { type: 'exit'; lost?: boolean }
  /** Muster's own word, which also overrules an earlier end. */
  | { type: 'halt'; state: 'paused' | 'exited' }
  | { type: 'seen' }
  /** The open dialog was answered with no key. */
  | { type: 'answer' }
  /** `wakeAt` has come. */
  | { type: 'time' };

/** All that is known of one session, as plain JSON. Times are milliseconds since 1970. */
export interface Knowledge {
  current: Decision & {
    since: number;
    detail: Detail | null;
    seen: boolean;
    quiet: boolean;
    cutShort?: boolean;
    lastState?: State;
  };
  senses: Senses;
  times: Case['times'];
  dialogs: Dialogs;
  conversation: Conversation | null;
  /** When the verdict may change with no further signal. */
  wakeAt?: number;
}

/** A process starts. If it resumes a conversation, that stands until the agent names another. */
export function begin(now: number, resumed?: Conversation | null): Knowledge {
  return {
    current: {
      state: 'starting',
      source: 'process',
      rule: 'started',
      since: now,
      detail: null,
      seen: false,
      quiet: false,
    },
    senses: NO_SENSES,
    times: { start: now },
    dialogs: { asks: [] },
    conversation: resumed ? { ...resumed, left: true } : null,
    wakeAt: now,
  };
}

/** In a shell, an agent was started by hand or has ended. Keys and reports so far were the last program's. */
export function changeOccupant(
  { senses: { frame, words } }: Knowledge,
  isAgent: boolean,
  now: number,
): Knowledge {
  const fresh = begin(now);
  if (!isAgent) {
    const current = { ...fresh.current, state: 'idle', rule: 'agent-left', seen: true } as const;
    return { ...fresh, current, senses: { ...NO_SENSES, frame }, times: { start: now, ready: now } };
  }
  // The agent is noticed a moment after it starts, and may have spoken by then.
  return { ...fresh, senses: { ...NO_SENSES, frame, words: { osc7501: words.osc7501 } } };
}

export function advance(rules: StatusRules, known: Knowledge, signal: Signal, now: number): Knowledge {
  if (signal.type === 'seen') return { ...known, current: { ...known.current, seen: true } };
  if (signal.type === 'halt') return end(known, signal.state, 'halted', now);
  if (signal.type === 'exit') {
    if (hasEnded(known.current.state)) return known;
    return signal.lost ? end(known, 'paused', 'lost', now) : end(known, 'exited', 'exit', now);
  }
  const heard = hear(
    rules,
    signal.type === 'frame' ? catchUp(rules, known, signal.frame, now) : known,
    signal,
    now,
  );
  // A hook that comes after the end can still name the conversation.
  if (hasEnded(known.current.state)) return { ...known, conversation: heard.conversation };
  return decide(rules, heard, now);
}

export function verdictOf({ current }: Knowledge): Verdict {
  const { state, source, rule, since, detail, seen, quiet, cutShort = false, lastState } = current;
  const needsYou = isDialog(state) || state === 'error' || (cutShort && !seen);
  return {
    state,
    source,
    rule,
    since: new Date(since).toISOString(),
    detail,
    needsYou,
    seen,
    quiet,
    lastState,
  };
}

function end(known: Knowledge, ending: State, rule: string, now: number): Knowledge {
  const { state, source, seen } = known.current;
  if (state === ending) return known;
  if (hasEnded(state)) return { ...known, current: { ...known.current, state: ending, rule, since: now } };
  // A plain command prints until it ends, and "No" to a start-up dialog is a way to quit.
  const cutShort = inTurn(state) && source !== 'output' && known.times.ready !== undefined;
  const detail = cutShort ? { text: 'Ended in the middle of a turn' } : null;
  const current = {
    state: ending,
    source: 'process',
    rule,
    since: now,
    detail,
    cutShort,
    lastState: state,
  } as const;
  return {
    ...known,
    current: { ...current, seen: seen && ending === 'paused' && !cutShort, quiet: false },
    dialogs: { asks: [] },
    wakeAt: undefined,
  };
}

function catchUp(rules: StatusRules, known: Knowledge, frame: Frame, now: number): Knowledge {
  const { state } = known.current;
  if (inTurn(state) || hasEnded(state)) return known;
  const senses = hearMissedStart(rules, known.senses, frame, state, now);
  const started = senses && decide(rules, { ...known, senses }, now);
  return started?.current.state === 'working' ? started : known;
}

function hear(rules: StatusRules, known: Knowledge, signal: Signal, now: number): Knowledge {
  const { senses, current } = known;
  if (signal.type === 'frame') {
    const heard = hearFrame(
      rules,
      senses,
      signal.frame,
      isUntouched(known) ? 'starting' : current.state,
      now,
    );
    const isOld = signal.late && current.state !== 'working';
    const words = isOld ? { ...heard.words, output: senses.words.output } : heard.words;
    return { ...known, senses: { ...heard, words } };
  }
  if (signal.type === 'report') {
    const reading = { claim: signal.state, rule: 'reported', facts: { message: signal.message } };
    const words = tell(senses.words, 'report', reading, now);
    return { ...known, senses: { ...senses, words, last: { ...senses.last, progress: now } } };
  }
  if (signal.type === 'answer')
    return { ...known, senses: { ...senses, last: { ...senses.last, enter: now } } };
  if (signal.type !== 'hook') return known;
  const hook = readHook(rules, signal.payload, current.state);
  const conversation = followConversation(known.conversation, hook, senses.last, now);
  if (conversation === 'foreign') return known;
  const { rule, facts } = hook;
  // The message of a turn that went well is the agent's answer, which is not ours to keep.
  const kept = rule?.state === 'error' ? facts : undefined;
  const reading = rule?.state && { claim: rule.state, rule: rule.id, weak: rule.weak, facts: kept };
  const dialogs = isDialog(rule?.state) ? announce(known.dialogs, facts) : known.dialogs;
  return { ...known, conversation, dialogs, senses: hearHook(senses, reading, now) };
}

function decide(rules: StatusRules, known: Knowledge, now: number): Knowledge {
  let wakeAt: number | undefined;
  const due = (time: number): boolean => {
    if (time > now) wakeAt = Math.min(wakeAt ?? time, time);
    return time <= now;
  };
  const { current: before } = known;
  const given = { rules, senses: known.senses, current: before, times: known.times, due };
  const senses = { ...known.senses, words: withoutStale(given) };
  const { state, source, rule } = weigh({ ...given, senses });

  const dialogs = isDialog(state)
    ? followDialog(known.dialogs, senses, now, due)
    : noDialog(known.dialogs, state);
  const changed = state !== before.state || dialogs.open?.id !== known.dialogs.open?.id;
  const since = changed ? now : before.since;
  const quiet = state === 'working' && due(Math.max(since, senses.last.progress ?? 0) + QUIET_MS);
  const current = {
    state,
    source,
    rule,
    since,
    detail: changed ? null : before.detail,
    seen: before.seen && !changed,
    quiet,
  };
  const detail = dialogs.open ? dialogDetail(dialogs.open, state) : resultDetail(current, senses.words);
  return {
    ...known,
    current: { ...current, detail },
    senses,
    times: timesAfter(known, current, now),
    dialogs,
    wakeAt,
  };
}

/** Nobody has used the agent yet, so a dialog that opens now is a late one of its start-up. */
function isUntouched({ current, times, senses: { last } }: Knowledge): boolean {
  const typed = last.typed !== undefined && last.typed > (times.ready ?? 0) + EAGER_MS;
  return current.state === 'idle' && !typed && (times.turn ?? last.command ?? last.submit) === undefined;
}

function timesAfter(known: Knowledge, { state, source }: Decision, now: number): Knowledge['times'] {
  let { times } = known;
  const { current } = known;
  if (state === 'question' && source === 'screen' && isUntouched(known)) return { start: times.start };
  if (!isDialog(state) && state !== 'starting' && times.ready === undefined) times = { ...times, ready: now };
  const was = inTurn(current.state) && times.turn !== undefined;
  // A start-up dialog is not a turn.
  const is = inTurn(state) && (times.ready !== undefined || state === 'permission');
  if (is === was) return times;
  return is ? { ...times, ready: times.ready ?? now, turn: now } : { ...times, end: now };
}
