import type { State } from '@muster/protocol/states';
import type { Detail } from '@muster/protocol/status';
import { printable } from '@muster/protocol/text';
import type { Dialog } from './dialog.ts';
import { resetTime } from './reset-time.ts';
import type { Decision } from './weigh.ts';
import { type Facts, listOf, merged, type Words } from './words.ts';

const ERROR_KINDS = [
  ['usage-limit', /usage.limit|quota|(?<!rate )limit reached|hit your .*limit|credit balance|billing/i],
  ['auth', /\b40[13]\b|auth|api.key|log ?in|logged in/i],
  ['transient', /\b(408|429|5\d\d)\b|rate.limit|overloaded|server.error|timed? ?out|connect|high demand/i],
] as const;
/** Agents print the body of an API's answer as it came. */
const JSON_MESSAGE = /\{.*"message": ?"((?:[^"\\]|\\.)+)".*/;
/** An older error belongs to an earlier turn. */
const SAME_ERROR_MS = 5000;

/** A dialog that has been answered keeps its words until the next state is known, but cannot be answered again. */
export function dialogDetail({ id, facts, whole, answered }: Dialog, state: State): Detail {
  const { tool, command, question, message } = facts;
  const options = facts.options?.length ? facts.options : undefined;
  const action = [tool, command].filter(Boolean).join(': ');
  const asked = question && options ? `${question} (${options.join(' · ')})` : question;
  const text = (state === 'permission' && action) || asked || message || action || 'Waits for an answer';
  return {
    text: oneLine(text),
    dialog: answered ? undefined : id,
    tool,
    command,
    whole: whole || undefined,
    question,
    options,
  };
}

/** What went wrong, or what a program reported. */
export function resultDetail(
  { state, source, since, detail }: Decision & { since: number; detail: Detail | null },
  words: Words,
): Detail | null {
  if (state !== 'error') {
    const message = source === 'report' && words.report?.facts?.message;
    return message ? { text: oneLine(message) } : null;
  }
  const told = listOf(words).filter(
    ({ claim, at }) => claim === 'error' && Math.abs(at - since) < SAME_ERROR_MS,
  );
  const fresh = errorDetail(merged(told.map(({ facts }) => facts)), since);
  // The message may since have scrolled away.
  return detail && !told.some(({ facts }) => facts?.message) ? detail : fresh;
}

export function errorDetail({ message, errorCode }: Facts, time: number): Detail {
  const said = `${errorCode ?? ''} ${message ?? ''}`;
  const errorKind = ERROR_KINDS.find(([, pattern]) => pattern.test(said))?.[0] ?? 'other';
  const resetsAt = errorKind === 'usage-limit' ? resetTime(said, time)?.toISOString() : undefined;
  const text = message?.slice(0, 1000).replace(JSON_MESSAGE, '$1') ?? errorCode ?? 'The turn failed';
  return { text: oneLine(text), errorKind, resetsAt };
}

function oneLine(text: string): string {
  return printable(text).trim();
}
