/** The first and the last line of the screen. */
import { type Group, groupOf } from '@muster/protocol/states';
import { LOOKS } from '../../output/session.ts';
import type { Board } from '../model.ts';
import type { Hint } from '../modes/rules.ts';
import { gap, type Line, lineWidth, span, spread } from '../text.ts';

const COUNTED = [
  ['needs-you', LOOKS.permission, (count: number) => (count === 1 ? 'needs you' : 'need you')],
  ['working', LOOKS.working, () => 'working'],
  ['unseen', LOOKS.done, () => 'done'],
] as const;

export function headerLine({ sessions, connected, place }: Board, width: number): Line {
  const title = [span('Muster', 'bold'), ...(place.banner ? [gap(2), span(place.banner, 'yellow')] : [])];
  if (!sessions) return title;
  if (!connected) return spread(title, [span(' ✗ The bus is away. Reconnecting…', 'bold', 'red')], width);

  const countOf = (group: Group): number => sessions.filter((session) => groupOf(session) === group).length;
  const counts = (worded: boolean): Line =>
    COUNTED.flatMap(([group, { sign, tone }, words]) => {
      const count = countOf(group);
      return count > 0 ? [gap(3), span(`${sign} ${count}${worded ? ` ${words(count)}` : ''}`, tone)] : [];
    });
  const total = span(`   ${sessions.length} session${sessions.length === 1 ? '' : 's'}`, 'dim');
  const fullest = [[...counts(true), total], counts(true)].find(
    (each) => lineWidth([...title, ...each]) <= width,
  );
  return sessions.length > 0 ? spread(title, fullest ?? counts(false), width) : title;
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
