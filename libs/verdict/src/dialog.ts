/** Tells one dialog from the next, and gathers what each signal knows about the open one. */
import { isDialog, type State } from '@muster/protocol/states';
import type { Senses } from './senses.ts';
import { type Facts, inTurn, merged } from './words.ts';

/** A dialog that still shows this long after Enter or Esc is the next one, with the same words. */
const ANSWER_MS = 1000;
/** The same, for an agent that has drawn nothing since the key, and may just be short of CPU. */
const STALLED_MS = 4000;
/** Of dialogs that hooks have announced. The oldest goes. */
const MAX_ASKS = 8;
/** Its `url` or `query` is one argument among any number, and the others may matter more. */
const MCP_TOOL = /^mcp__/;

export interface Dialog {
  id: string;
  openedAt: number;
  /** What the screen has said of it. */
  shown: Facts;
  facts: Facts;
  /** Its command is a hook's, uncut, all that the tool is given, and cannot be another dialog's. */
  whole?: boolean;
  /** It has left the screen, or a key has just been pressed that may have answered it. */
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
  const answered = open && asksFor(open.shown, asks).at(-1);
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

  const same = open && !isNext(open, shown, senses, due) ? open : undefined;
  const { asks } = same ? before : noDialog(before, 'working');
  const seen = merged([shown, same?.shown]);
  const fitting = asksFor(seen, asks);
  const ask = fitting.at(-1);
  const said = [report, osc7501].map((word) =>
    isDialog(word?.claim) ? { message: word.facts?.message } : {},
  );
  const openedAt = same?.openedAt ?? now;
  return {
    asks,
    open: {
      id: same?.id ?? Math.max(Math.floor(now), parseInt(open?.id ?? '0', 36) + 1).toString(36),
      openedAt,
      shown: seen,
      answered: answeredAt(senses) > openedAt,
      whole: isWhole(ask) && fitting.every(({ command }) => command === ask?.command),
      // A hook has the whole text. The screen has the options as they are numbered.
      facts: merged([{ options: shown?.options }, ask, shown, same?.facts, ...said]),
    },
  };
}

function isNext(
  open: Dialog,
  shown: Facts | undefined,
  senses: Senses,
  due: (time: number) => boolean,
): boolean {
  const { words, last } = senses;
  const { openedAt } = open;
  if ((last.closed ?? 0) > openedAt || (words.report?.at ?? 0) > openedAt) return true;
  // After a resize, more or less of the same text may fit.
  const redrawn = (last.resize ?? 0) > Math.max(openedAt, (last.frame ?? 0) - ANSWER_MS);
  const differs = (['command', 'question'] as const).some((fact) => {
    const [now, before] = [bare(shown?.[fact]), bare(open.shown[fact])];
    // In a short terminal the start of a question can scroll away, and its end be drawn late.
    const cut = fact === 'question' && (before.endsWith(now) || now.startsWith(before));
    // A heading that cuts a command short can be drawn a frame ahead of the whole.
    const completed = open.shown[fact]?.endsWith('…') && now.startsWith(before);
    return now && before && now !== before && !cut && !completed;
  });
  const answered = answeredAt(senses);
  const patience = (last.frame ?? 0) > answered ? ANSWER_MS : STALLED_MS;
  return (differs && !redrawn) || (answered > openedAt && due(answered + patience));
}

function answeredAt({ last }: Senses): number {
  return Math.max(last.enter ?? 0, last.escape ?? 0);
}

/** Hooks can announce several dialogs ahead, so an ask counts only if it fits what the screen shows. */
function asksFor(shown: Facts, asks: Facts[]): Facts[] {
  const subject = subjectOf(shown);
  if (!subject) return asks;
  const bestFirst = [
    asks.filter((ask) => subjectOf(ask) === subject),
    asks.filter((ask) => subjectOf(ask).includes(subject)),
    asks.filter((ask) => asks.length === 1 && !shown.command && !ask.question),
  ];
  return bestFirst.find((fitting) => fitting.length > 0) ?? [];
}

function isWhole({ command, tool = '' }: Facts = {}): boolean {
  return command?.endsWith('…') === false && !MCP_TOOL.test(tool);
}

function subjectOf({ command, question }: Facts): string {
  return bare(command ?? question);
}

/** Without what wrapping and cutting change. */
function bare(text = ''): string {
  return text.replace(/\s+|…$/g, '');
}
