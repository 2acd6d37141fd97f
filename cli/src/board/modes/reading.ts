/** A text to read: a review, a log, or what the user is asked to agree to. */
import type { Size } from '@muster/protocol/terminal';
import type { Job } from '../jobs/jobs.ts';
import { BROWSE, enter, say, submit } from '../model.ts';
import { wrapStyled } from '../styled.ts';
import { type Line, span, spread, wrap } from '../text.ts';
import type { Mode } from './modes.ts';
import { keyOf, type ModeRules } from './rules.ts';
import { pagerStep, within } from './scroll.ts';

export interface Offer {
  key: string;
  does: string;
  doing: string;
  job: Job;
}

export interface ReadingMode {
  kind: 'reading';
  title: string;
  /** As a command would print it. */
  text: readonly string[];
  question?: string;
  offers: readonly Offer[];
  top: number;
  /** Its end has been on the screen. Until then no offer is taken, so a key typed ahead agrees to nothing. */
  isRead: boolean;
  /** The form that led here, to which Esc returns. */
  back?: Mode;
}

/** Wrapping more would hold up the board. What is to be agreed to is never cut. */
const MOST_LINES = 20_000;
/** The title, and a blank line. */
const HEAD = 2;

export function reading(title: string, all: string[], question?: string, offers: Offer[] = []): ReadingMode {
  const isCut = all.length > MOST_LINES && !question;
  const text = isCut ? [...all.slice(0, MOST_LINES), '', `And ${all.length - MOST_LINES} more lines.`] : all;
  return { kind: 'reading', title, text, question, offers, top: 0, isRead: false };
}

const wrapped = new WeakMap<readonly string[], { width: number; rows: Line[] }>();

function viewOf({ text, top }: ReadingMode, room: Size): { rows: Line[]; from: number; height: number } {
  const known = wrapped.get(text);
  const rows = known?.width === room.cols ? known.rows : text.flatMap((line) => wrapStyled(line, room.cols));
  wrapped.set(text, { width: room.cols, rows });
  const height = Math.max(0, room.rows - HEAD);
  return { rows, from: within(top, rows.length, height), height };
}

export const read: ModeRules<ReadingMode> = {
  press(board, mode, press, room) {
    const key = keyOf(press);
    const offer = mode.offers.find((each) => each.key === key);
    if (offer && !mode.isRead) return say(board, 'error', 'Read to the end first.');
    if (offer) return submit(board, offer.job, offer.doing);
    if (key === 'q' || key === 'n') return enter(board, mode.back ?? BROWSE);
    const { rows, from, height } = viewOf(mode, room);
    return enter(board, { ...mode, top: within(from + pagerStep(key, height), rows.length, height) });
  },
  drawn(_, mode, room) {
    const { rows, from, height } = viewOf(mode, room);
    return { ...mode, isRead: mode.isRead || from + height >= rows.length };
  },
  hints: (_, { offers }) => [
    ...offers.map(({ key, does }) => [key, does, true] as const),
    ['↑↓', 'scroll'],
    ['space', 'next page'],
    ['esc', offers.length > 0 ? 'cancel' : 'back', true],
  ],
  status: (_, { question }, width) => (question ? wrap(question, width, 'bold', 'yellow') : []),
  page(_, mode, room) {
    const { rows, from, height } = viewOf(mode, room);
    const place = rows.length > height ? ` ${from + 1}-${from + height} of ${rows.length}` : '';
    const body = Array.from({ length: height }, (__, at) => rows[from + at] ?? []);
    return [spread([span(mode.title, 'bold')], [span(place, 'dim')], room.cols), [], ...body];
  },
};
