/** The words that every face uses. They are plain text, with no colour. */
import type { Pull } from '@muster/protocol/github';
import type { Session } from '@muster/protocol/sessions';
import { hasEnded } from '@muster/protocol/states';
import { printable } from '@muster/protocol/text';
import type { Item } from './sections.ts';

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

export function stateLabel({ state, exitCode, quiet, lastState }: Session): string {
  if (state === 'paused' && lastState) return `paused, was ${lastState}`;
  if (state === 'exited' && exitCode) return `exited ${exitCode}`;
  return quiet ? `${state}, quiet` : state;
}

/** What it asks, or else what it is about. */
export function headline({ detail, topic }: Session): string {
  return printable(detail?.text ?? topic ?? '');
}

const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
] as const;

/** Such as `8s`, `5m` or `2d`. */
export function age(since: string, now = Date.now()): string {
  const seconds = Math.max(0, (now - Date.parse(since)) / 1000);
  const [unit, size] = UNITS.find(([, length]) => seconds >= length) ?? ['s', 1];
  return `${Math.floor(seconds / size)}${unit}`;
}

/** Why something needs the user. */
export function asksOf({ session, github }: Item): string {
  if (session)
    return (
      session.detail?.text ?? (hasEnded(session.state) ? 'Ended in the middle of a turn' : 'Waits for you')
    );
  const failed = github?.pull?.checks.filter(({ state }) => state === 'failed') ?? [];
  return `Failed: ${failed.map(({ name }) => name).join(', ')}`;
}

/** Such as `1 failed, 2 pending, 5 passed`. */
export function checksSummary({ checks }: Pull): string {
  const counts = (['failed', 'pending', 'passed'] as const).flatMap((state) => {
    const { length } = checks.filter((check) => check.state === state);
    return length > 0 ? `${length} ${state}` : [];
  });
  return counts.join(', ') || 'no checks';
}

export function pullState({ state, draft, conflicts, decision, threads }: Pull): string {
  if (state !== 'open') return state;
  const review = decision === 'required' ? 'review required' : decision?.replace('-', ' ');
  const comments = threads > 0 && count(threads, 'open comment');
  return [draft ? 'draft' : state, conflicts && 'conflicts', review, comments].filter(Boolean).join(', ');
}
