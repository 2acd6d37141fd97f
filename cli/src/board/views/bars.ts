/** The first and the last line of the screen. */
import { needsYou, itemsOf } from '@muster/face/sections';
import { count as countNoun } from '@muster/face/wording';
import { type Group, groupOf } from '@muster/protocol/states';
import { isActive } from '@muster/protocol/task-states';
import { LOOKS } from '../../output/session.ts';
import { type Board, unreadOf } from '../model.ts';
import type { Hint } from '../modes/rules.ts';
import { awaitsReview } from '../modes/tasks.ts';
import { gap, type Line, lineWidth, span, spread } from '../text.ts';

const COUNTED = [
  ['needs-you', LOOKS.permission, (count: number) => (count === 1 ? 'needs you' : 'need you')],
  ['working', LOOKS.working, () => 'working'],
  ['unseen', LOOKS.done, () => 'done'],
] as const;

export function headerLine(board: Board, width: number): Line {
  const { sessions, connected, place } = board;
  const title = [span('Muster', 'bold'), ...(place.banner ? [gap(2), span(place.banner, 'yellow')] : [])];
  if (!sessions) return title;
  if (!connected) return spread(title, [span(' ✗ The bus is away. Reconnecting…', 'bold', 'red')], width);

  const countOf = (group: Group): number =>
    group === 'needs-you'
      ? itemsOf(board).filter(needsYou).length
      : sessions.filter((session) => groupOf(session) === group).length;
  const tallies = [
    ...COUNTED.map(([group, look, words]) => ({ ...look, count: countOf(group), words })),
    {
      sign: '▸',
      tone: 'cyan' as const,
      count: board.tasks.filter(isActive).length,
      words: (count: number) => (count === 1 ? 'task' : 'tasks'),
    },
    {
      sign: '±',
      tone: 'green' as const,
      count: board.tasks.filter(awaitsReview).length,
      words: () => 'to review',
    },
    { sign: '•', tone: 'yellow' as const, count: unreadOf(board), words: () => 'unread' },
  ].filter(({ count }) => count > 0);
  const counts = (worded: boolean): Line =>
    tallies.flatMap(({ sign, tone, count, words }) => [
      gap(3),
      span(`${sign} ${count}${worded ? ` ${words(count)}` : ''}`, tone),
    ]);
  const total = span(sessions.length > 0 ? `   ${countNoun(sessions.length, 'session')}` : '', 'dim');
  const fullest = [[...counts(true), total], counts(true)].find(
    (each) => lineWidth([...title, ...each]) <= width,
  );
  return spread(title, fullest ?? counts(false), width);
}

/** As many hints as fit. */
export function helpLine(hints: readonly Hint[], width: number): Line {
  const line = hints.flatMap(([key, does], at) => [
    gap(at ? 2 : 0),
    span(key, 'bold'),
    span(` ${does}`, 'dim'),
  ]);
  const last = hints.findLastIndex(([, , pinned]) => !pinned);
  return lineWidth(line) <= width || last === -1 ? line : helpLine(hints.toSpliced(last, 1), width);
}
