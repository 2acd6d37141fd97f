/** Weighs the signals' words against each other. None is trusted alone for ever. */
import type { StatusRules } from '@muster/agents/status-rules';
import { isDialog, type State } from '@muster/protocol/states';
import { REACTION_MS, REDRAW_MS, SAME_ENDING_MS, type Senses } from './senses.ts';
import { inTurn, isOutcome, isShown, listOf, type Source, type Word, type Words } from './words.ts';

/** How long each doubt lasts, in milliseconds. */
const WAIT = {
  /** For a signal to say how a turn ended, or for the dialog that stopped it to be drawn. */
  outcome: 400,
  /** For the flash of "working" that a command such as `/clear` causes. */
  command: 600,
  /** For the signals that lag behind the end of a turn. */
  stragglers: 300,
  /** For a dialog that the agent has announced to be drawn. */
  dialog: 1500,
  /** For the agent to stop after Esc. */
  escape: 1000,
  /** For a screen that shows a result to move, since a working agent animates it. */
  stillResult: 5000,
  /** The same for a bare input box, which is all that a stalled answer may show. */
  stillPrompt: 30_000,
  /** For more output from a program that has no better signal. */
  silence: 2000,
  /** For a program to draw its first screen, which is no work. */
  firstPaint: 500,
  /** For any rule to recognise an agent that is starting. */
  recognition: 15_000,
};

export interface Decision {
  state: State;
  source: Source | 'process';
  rule: string;
}

export interface Case {
  rules: StatusRules;
  senses: Senses;
  current: Decision & { since: number };
  /** When the process started, when it got past its start-up, and when its latest turn began and ended. */
  times: { start: number; ready?: number; turn?: number; end?: number };
  /** Whether that time has come. If not, the case is weighed again then. */
  due: (time: number) => boolean;
}

export function weigh(given: Case): Decision {
  const { current, senses } = given;
  const words = listOf(senses.words).filter((word) => word.source !== 'output' && word.claim !== 'unknown');
  const { report, screen } = senses.words;
  if (report && words.every(({ at }) => at <= report.at)) return by(report);
  if (screen?.afterMs && !given.due(screen.at + screen.afterMs)) return current;
  const heard = words.filter((word) => word !== report && !word.stale);
  const working = heard.filter((word) => word.claim === 'working' && !isOverruled(word, heard, given));
  const dialog = openDialog(heard, working, given);
  const startingUp = given.times.ready === undefined;
  // Agents call the question of trust a permission, but nothing that they want to do waits on it.
  if (dialog) return by(dialog, startingUp && dialog.source === 'osc7501' ? 'question' : undefined);
  if (isRedrawingDialog(given)) return current;
  const busy = working.find((word) => isBelieved(word, given));
  if (busy) return by(busy);
  if (goesByOutput(words, given)) return byOutput(given);
  // What an agent printed before its rules first knew it was a slow start, and no turn.
  if (current.source === 'output' && screen?.claim === 'ready') return by(screen, 'idle');
  if (startingUp) return afterStart(heard, given);
  if (!inTurn(current.state)) return atRest(heard, given);
  return working.length > 0 ? current : endOfTurn(heard, given);
}

/** Stops believing "busy" while the screen has long stood still at a prompt. */
export function withoutStale({ senses, due }: Case): Words {
  const { words, last } = senses;
  const { screen } = words;
  if (!screen || screen.claim === 'unknown' || inTurn(screen.claim)) return words;
  const checked = listOf(words).map((word) => {
    if (!inTurn(word.claim) || word.stale || word.source === 'report' || word.source === 'output')
      return word;
    // A dialog that no rule knows can leave the input box showing.
    if (screen.claim === 'ready' && isDialog(word.claim)) return word;
    const wait = word.source === 'keys' ? REACTION_MS : patience(senses);
    return due(Math.max(word.at, last.frame ?? 0) + wait) ? { ...word, stale: true } : word;
  });
  return Object.fromEntries(checked.map((word) => [word.source, word]));
}

/** How long the screen may stand still before its turn is taken to be over. */
function patience({ words: { screen }, last }: Senses): number {
  if (screen?.claim === 'rest' || isOutcome(screen?.claim)) return WAIT.stillResult;
  const sinceEscape = (screen?.at ?? 0) - (last.escape ?? Infinity);
  return sinceEscape >= 0 && sinceEscape < WAIT.escape ? WAIT.outcome : WAIT.stillPrompt;
}

function by({ claim, source, rule }: Word, state = claim as State): Decision {
  return { state, source, rule };
}

/** A later word that the turn is over beats "working", unless it is weak and the terminal still shows work. */
function isOverruled(word: Word, heard: Word[], { senses, times }: Case): boolean {
  if (!isShown(word) && word.at <= (times.end ?? -1)) return true;
  return heard.some((other) => {
    if (other.at <= word.at || (other.claim !== 'rest' && !isOutcome(other.claim))) return false;
    if (other.weak) return !isShown(word) && other.claim !== 'rest';
    // The screen is read afresh from each frame, so if it goes on showing work, the other word was wrong.
    return word.source !== 'screen' || (senses.last.frame ?? 0) < other.at + SAME_ENDING_MS;
  });
}

/** Agents announce a dialog before they draw it, and tell nobody when it is answered. The screen knows both. */
function openDialog(heard: Word[], working: Word[], { senses, times, due }: Case): Word | undefined {
  const contradicted = working.some(isShown);
  const { screen } = senses.words;
  const shown = isDialog(screen?.claim) ? screen : undefined;
  if (shown && !shown.weak) return shown;
  const announced = heard.find((word) => {
    if (word === screen || !isDialog(word.claim)) return false;
    if (word.source === 'hook' && word.at < (times.end ?? -Infinity) + SAME_ENDING_MS) return false;
    const over = (other: Word): boolean =>
      other.at > word.at && (isOutcome(other.claim) || (isShown(other) && other.claim === 'working'));
    if (heard.some(over) || word.at <= (senses.last.closed ?? -1)) return false;
    return (
      !contradicted ||
      due((isShown(word) ? word.at : Math.max(word.at, senses.last.frame ?? 0)) + WAIT.dialog)
    );
  });
  return announced ?? (contradicted ? undefined : shown);
}

/** A dialog that gave way to a screen which no rule knows may be back. After a resize that takes longer. */
function isRedrawingDialog({ senses: { words, last, dialogShown }, current, due }: Case): boolean {
  if (!isDialog(current.state) || !dialogShown || words.screen?.claim !== 'unknown') return false;
  const resized =
    (last.resize ?? 0) > Math.max(last.enter ?? 0, last.escape ?? 0, words.screen.at - WAIT.dialog);
  return !due(words.screen.at + (resized ? WAIT.dialog : REDRAW_MS));
}

/** Whether "working" has outlasted the flashes that an agent is known for. */
function isBelieved(word: Word, { rules, senses: { last }, current, times, due }: Case): boolean {
  if (current.state === 'working') return true;
  if (isDialog(current.state)) {
    const key = Math.max(last.enter ?? 0, last.escape ?? 0, current.since);
    if (!isShown(word)) return word.at > key;
    const closed = Math.max(word.at, last.closed ?? 0);
    return due((key > Math.max(current.since, closed - WAIT.escape) ? key : closed) + rules.answerMs);
  }
  if (!isShown(word)) return true;
  return due(
    Math.max((last.command ?? -Infinity) + WAIT.command, (times.end ?? -Infinity) + WAIT.stragglers),
  );
}

function goesByOutput(words: Word[], { rules, senses, current, due }: Case): boolean {
  if (senses.words.report || words.some(({ source }) => source === 'osc7501' || source === 'hook'))
    return false;
  const knowsWork = [...rules.screen, ...rules.title, ...rules.hooks].some(
    ({ state }) => state === 'working',
  );
  if (!knowsWork) return true;
  if (words.length > 0) return false;
  if (rules.prompt === undefined || current.source === 'output') return true;
  const drawn = senses.words.output;
  return current.state === 'starting' && drawn !== undefined && due(current.since + WAIT.recognition);
}

function byOutput({ rules, senses, current, times, due }: Case): Decision {
  const { output } = senses.words;
  // Silence is no sign of an interrupt.
  const ending = rules.ending === 'done' ? 'done' : 'idle';
  const state = current.state === 'starting' ? 'idle' : inTurn(current.state) ? ending : current.state;
  if (due((output?.at ?? times.start) + WAIT.silence))
    return state === current.state ? current : { state, source: 'output', rule: 'silence' };
  // The output that drew the end of a turn starts no other.
  const isNew = output && output.at > Math.max(times.start + WAIT.firstPaint, times.end ?? 0);
  return isNew ? by(output) : current;
}

function afterStart(heard: Word[], { rules, current, due }: Case): Decision {
  const fresh = heard.filter(({ at }) => current.state === 'starting' || at > current.since);
  const outcome = fresh.find((word) => word.source !== 'screen' && isOutcome(word.claim));
  if (outcome) return by(outcome);
  // A title can say "ready" under a start-up dialog.
  const ready = fresh.find(
    (word) =>
      word.source !== 'title' &&
      !inTurn(word.claim) &&
      due(word.at + (word.source === 'screen' ? rules.startupMs : 0)),
  );
  if (ready) return by(ready, 'idle');
  return current.state === 'starting'
    ? current
    : { state: 'starting', source: 'process', rule: 'dialog-closed' };
}

/** A result stands until the next turn. Only a clean slate or late news of a failure changes it. */
function atRest(heard: Word[], { current, times }: Case): Decision {
  const news = heard.find((word) => {
    if (word.at <= current.since || word.claim === current.state || !isOutcome(word.claim)) return false;
    if (word.source === 'screen' && word.claim !== 'idle') return false;
    const late = word.at < (times.end ?? -Infinity) + SAME_ENDING_MS;
    // Outside a turn, an agent's own word means that a whole turn went by unseen.
    return word.claim === 'done' ? current.state === 'idle' && !late : !late || current.state !== 'error';
  });
  return news ? by(news) : current;
}

/** Nothing says that the turn goes on. */
function endOfTurn(heard: Word[], given: Case): Decision {
  const { rules, senses, current, times, due } = given;
  const { screen } = senses.words;
  const fresh = heard.filter((word) => word.at >= (times.turn ?? 0) && !inTurn(word.claim));
  const calm = Math.max(...fresh.map(({ at }) => at), senses.last.closed ?? 0);
  const outcome = fresh.find(
    (word) => isOutcome(word.claim) && (isShown(word) || word.at > calm - SAME_ENDING_MS),
  );
  const stopped = outcome ?? fresh.find(({ claim }) => claim === 'rest');

  // After Esc the screen can show the result of the turn before.
  const escaped = (senses.last.escape ?? -Infinity) > Math.max(calm - WAIT.escape, current.since);
  const atPrompt = screen && screen.claim !== 'unknown' && !inTurn(screen.claim);
  const explained = outcome && !(outcome.source === 'screen' && ['done', 'idle'].includes(outcome.claim));
  if (stopped && escaped && atPrompt && !explained)
    return { state: 'interrupted', source: 'keys', rule: 'escape' };
  if (outcome) return by(outcome);
  if (stopped) return due(calm + WAIT.outcome) ? by(stopped, rules.ending) : current;
  if (current.state === 'working' || !due(calm + WAIT.outcome)) return byStillness(given);
  return { state: 'working', source: 'screen', rule: 'dialog-closed' };
}

/** Nothing says that the turn is over either, so only time can. */
function byStillness({ rules, senses, current, times, due }: Case): Decision {
  const stale = listOf(senses.words).find((word) => word.stale && word.at >= (times.end ?? 0));
  if (!stale && !due((senses.last.frame ?? 0) + patience(senses))) return current;
  // If the screen never moved, as when a hook of the user's turns a prompt down, there was no turn.
  const moved = stale?.source !== 'keys' && (senses.words.screen?.at ?? 0) >= (times.turn ?? 0);
  return { state: moved ? rules.ending : 'idle', source: 'screen', rule: 'stood-still' };
}
