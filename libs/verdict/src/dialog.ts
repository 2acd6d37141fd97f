/** Tells one dialog from the next, and gathers what each signal knows about the open one. */
import type { State } from '@muster/protocol/states';
import type { Senses } from './senses.ts';
import { type Facts, inTurn, isDialog, merged } from './words.ts';

/** A dialog that still shows this long after Enter or Esc is the next one, with the same words. */
const ANSWER_MS = 1000;
/** Of dialogs that hooks have announced. The oldest goes. */
const MAX_ASKS = 8;

export interface Dialog {
  id: string;
  openedAt: number;
  /** What the screen says is asked, without the white space that wrapping changes. */
  subject: string;
  facts: Facts;
  /** It has left the screen. */
  answered?: boolean;
}

export interface Dialogs {
  open?: Dialog;
  /** What hooks have announced and nobody has answered, oldest first. */
  asks: Facts[];
}

export function announce(dialogs: Dialogs, ask: Facts): Dialogs {
  const others = dialogs.asks.filter((other) => JSON.stringify(other) !== JSON.stringify(ask));
  return { ...dialogs, asks: [...others, ask].slice(-MAX_ASKS) };
}

export function noDialog({ open, asks }: Dialogs, state: State): Dialogs {
  if (!inTurn(state)) return { asks: [] };
  const answered = open && askFor(open, asks);
  return { asks: asks.filter((ask) => ask !== answered) };
}

export function followDialog(
  before: Dialogs,
  senses: Senses,
  now: number,
  due: (time: number) => boolean,
): Dialogs {
  const { screen, osc7501, report, hook } = senses.words;
  const shown = isDialog(screen?.claim) ? screen.facts : undefined;
  const { open } = before;
  const closedAt = senses.last.closed ?? -1;
  const announced = [hook, osc7501, report].some((word) => isDialog(word?.claim) && word.at > closedAt);
  if (open && closedAt > open.openedAt && !shown && !announced)
    return { ...before, open: { ...open, answered: true } };

  const subject = subjectOf(shown);
  const same = open && !isNext(open, subject, senses, due) ? open : undefined;
  const { asks } = same ? before : noDialog(before, 'working');
  const ask = askFor({ subject, facts: shown ?? {} }, asks);
  const said = [report, osc7501].map((word) =>
    isDialog(word?.claim) ? { message: word.facts?.message } : {},
  );
  const openedAt = same?.openedAt ?? now;
  return {
    asks,
    open: {
      id: same?.id ?? Math.max(Math.floor(now), parseInt(open?.id ?? '0', 36) + 1).toString(36),
      openedAt,
      subject: subject || (same?.subject ?? ''),
      // A hook has the whole text. The screen has the options as they are numbered.
      facts: merged([{ options: shown?.options }, ask, shown, same?.facts, ...said]),
    },
  };
}

function isNext(
  open: Dialog,
  subject: string,
  { words, last }: Senses,
  due: (time: number) => boolean,
): boolean {
  const { openedAt } = open;
  if ((last.closed ?? 0) > openedAt || (words.report?.at ?? 0) > openedAt) return true;
  // After a resize, more or less of the same text may fit.
  const redrawn = (last.resize ?? 0) > Math.max(openedAt, (last.frame ?? 0) - ANSWER_MS);
  if (subject && open.subject && subject !== open.subject && !redrawn) return true;
  const answered = Math.max(last.enter ?? 0, last.escape ?? 0);
  return answered > openedAt && due(answered + ANSWER_MS);
}

/** Hooks can announce several dialogs ahead, so an ask counts only if it fits what the screen shows. */
function askFor({ subject, facts }: Pick<Dialog, 'subject' | 'facts'>, asks: Facts[]): Facts | undefined {
  if (!subject) return asks.at(-1);
  const [only] = asks.length === 1 ? asks : [];
  return (
    asks.findLast((ask) => subjectOf(ask) === subject) ??
    asks.findLast((ask) => subjectOf(ask).includes(subject)) ??
    (only && !only.question && (!facts.command || facts.command === only.command) ? only : undefined)
  );
}

function subjectOf(facts: Facts | undefined): string {
  return (facts?.command ?? facts?.question ?? '').replace(/\s+|…$/g, '');
}
