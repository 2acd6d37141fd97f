import { isDialog } from '@muster/protocol/states';
import type { Explanation } from '@muster/protocol/status';
import type { Knowledge } from './engine.ts';
import { inTurn, listOf } from './words.ts';

/** A hook that has not come this long into a turn is not merely late. */
const HOOK_MS = 5000;

/** For the rules that are the engine's own, and no manifest's. */
const REASONS: Record<string, string> = {
  started: 'The program has started, and no signal says yet that it is ready',
  'agent-left': 'What ran in the shell has ended',
  exit: 'The program has ended',
  lost: 'The terminal was lost before the program could give an exit code, as in a reboot',
  halted: 'Muster was asked to pause or end it',
  reported: 'The program reported it, and nothing has changed since',
  output: 'The program is printing, and has no better signal',
  silence: 'The program has stopped printing, and has no better signal',
  enter: 'A prompt was submitted, and the agent has yet to react',
  escape: 'The turn stopped just after Esc or Ctrl+C',
  'dialog-closed': 'The dialog has left the screen, and no signal says that the agent stopped',
  'stood-still': 'The screen has long stood still at a prompt, so "busy" is no longer believed',
};

export function explain(known: Knowledge, now: number): Omit<Explanation, 'status' | 'problem'> {
  const { words, last } = known.senses;
  const { turn, end } = known.times;
  const signals = listOf(words)
    .filter(({ claim }) => claim !== 'unknown')
    .map(({ source, claim, rule, at, stale }) => ({
      source,
      says: source === 'output' ? 'printed' : stale ? `${claim} (stale)` : claim,
      rule,
      since: new Date(at).toISOString(),
    }));
  return {
    why: `${reason(known)}.`,
    signals,
    lastHook: last.hook === undefined ? null : new Date(last.hook).toISOString(),
    hooksSilent: last.hook === undefined && (end !== undefined || now > (turn ?? now) + HOOK_MS),
  };
}

function reason({ current: { state, source, rule }, senses }: Knowledge): string {
  const own = REASONS[rule];
  if (own) return own;
  if (isDialog(state))
    return source === 'screen'
      ? 'The screen shows a dialog, which outweighs all else'
      : 'The agent announced a dialog, and nothing has closed it';
  if (inTurn(state)) return 'This signal says that a turn is running, and no later one says that it is over';
  if (state === 'idle') return 'The agent is at its prompt, with no result to show';
  const told = listOf(senses.words).some((word) => word.rule === rule && word.claim === 'rest');
  return told
    ? `The turn stopped and no signal said how, which for this agent means ${state}`
    : 'No signal says that a turn is running, and this is the most trusted one that said how the last ended';
}
