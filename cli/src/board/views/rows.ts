/** The lines of the list. */
import { basename } from 'node:path';
import type { Session } from '@muster/protocol/sessions';
import type { Group } from '@muster/protocol/states';
import { age, LOOKS, stateLabel } from '../../output/session.ts';
import type { Entry } from '../listing.ts';
import type { Board } from '../model.ts';
import { fit, gap, type Line, lineWidth, type Look, span, spread, widthOf } from '../text.ts';

const HEADINGS: Record<Group, [title: string, ...looks: Look[]]> = {
  'needs-you': ['NEEDS YOU', 'bold', LOOKS.permission.tone],
  working: ['WORKING', 'dim'],
  unseen: ['DONE, NOT SEEN', 'dim'],
  rest: ['AT REST', 'dim'],
};

/** Shown as far as they leave room for the topic, the first before the others. */
const EXTRAS: { text(session: Session): string; widest: number }[] = [
  { text: ({ agent, program }) => agent ?? program, widest: 9 },
  { text: ({ cwd }) => basename(cwd), widest: 14 },
];
const LEAST_TOPIC = 28;
/** The marker, the sign, and the spaces between the columns that are always there. */
const FIXED = 13;

interface Columns {
  name: number;
  state: number;
  extras: { text(session: Session): string; width: number }[];
}

/** Measured over the whole list, so that columns keep still while it scrolls. */
export function columnsOf(listed: readonly Session[], width: number): Columns {
  const widest = (text: (session: Session) => string, most: number): number =>
    Math.min(most, Math.max(0, ...listed.map((session) => widthOf(text(session).slice(0, 64)))));
  const name = widest((session) => session.name, Math.max(8, Math.min(28, Math.floor(width * 0.3))));
  const state = width < 44 ? 0 : widest(stateLabel, 14);
  let room = width - FIXED - name - state - LEAST_TOPIC;
  const extras = EXTRAS.map(({ text, widest: most }) => ({ text, width: widest(text, most) })).filter(
    (extra) => extra.width > 0 && (room -= extra.width + 2) >= 0,
  );
  return { name, state, extras };
}

export function asksOf({ detail, state }: Session): string {
  return detail?.text ?? (state === 'exited' ? 'Ended in the middle of a turn' : 'Waits for you');
}

function sessionLine(session: Session, { now, selected }: Board, columns: Columns, width: number): Line {
  const { sign, tone } = LOOKS[session.state];
  const { needsYou, topic, detail } = session;
  const name = needsYou || session.id === selected ? span(session.name, 'bold') : span(session.name);
  const about = topic ?? (needsYou ? '' : (detail?.text ?? ''));
  const waited = age(session.since, now).padStart(4);
  const right = [
    ...columns.extras.flatMap((extra) => [gap(2), ...fit([span(extra.text(session), 'dim')], extra.width)]),
    gap(columns.state && 2),
    ...fit([span(stateLabel(session), tone)], columns.state),
    needsYou ? span(waited, 'bold') : span(waited, 'dim'),
    gap(1),
  ];
  // With no topic beside it, a long name may use that room too.
  const left = about ? [...fit([name], columns.name), gap(2), span(about, 'dim')] : [name];
  return spread([span(`${sign} `, tone), ...left], right, width);
}

export function entryLine(entry: Entry, board: Board, columns: Columns, width: number): Line {
  if (entry.kind === 'gap') return [];
  if (entry.kind === 'heading') {
    const [title, ...looks] = HEADINGS[entry.group];
    return [gap(1), span(title, ...looks), span(`  ${entry.count}`, 'dim')];
  }
  const { session } = entry;
  const marker = [span(session.id === board.selected ? '▌' : ' ', 'bold'), gap(1)];
  const room = width - lineWidth(marker);
  if (entry.kind === 'session') return [...marker, ...sessionLine(session, board, columns, room)];
  return [...marker, ...spread([gap(2), span(asksOf(session))], [gap(1)], room)];
}
