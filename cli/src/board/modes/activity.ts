/** The feed of alerts, newest first. */
import { itemsOf, workspaceItemId } from '@muster/face/sections';
import type { Alert } from '@muster/protocol/notify';
import { age } from '../../output/session.ts';
import { goTo } from '../listing.ts';
import { type Board, BROWSE, enter, type Step, unreadOf } from '../model.ts';
import { fit, gap, type Line, span, spread } from '../text.ts';
import { keyOf, type ModeRules } from './rules.ts';
import { pagerStep, within } from './scroll.ts';

export type ActivityMode = { kind: 'activity'; selected?: string };

/** The title, and a blank line. */
const HEAD = 2;

const placeOf = ({ alerts }: Board, { selected }: ActivityMode): number =>
  Math.max(
    0,
    alerts.findIndex(({ id }) => id === selected),
  );

/** Goes to what it is about, if that is still there. */
function follow(board: Board, { id, session, workspace }: Alert): Step {
  const wanted = session ?? workspaceItemId(workspace ?? '');
  const isThere = itemsOf(board).some((item) => item.id === wanted);
  const after = isThere ? enter(goTo(board, wanted), BROWSE).board : board;
  return { board: after, job: { kind: 'read-alerts', alerts: [id] } };
}

function alertLine(
  { title, body, read, time }: Alert,
  isSelected: boolean,
  now: number,
  width: number,
): Line {
  const words = [read ? span(title) : span(title, 'bold'), gap(2), span(body, 'dim')];
  const marks = [span(isSelected ? '❯ ' : '  ', 'bold'), span(read ? '  ' : '● ', 'yellow')];
  return spread([...marks, ...words], [span(age(time, now).padStart(5), 'dim')], width);
}

export const activity: ModeRules<ActivityMode> = {
  press(board, mode, press, room) {
    const [key, at, { alerts }] = [keyOf(press), placeOf(board, mode), board];
    const alert = alerts[at];
    if (key === 'i' || key === 'q') return enter(board, BROWSE);
    if (key === 'm') return { board, job: { kind: 'read-alerts' } };
    if (key === 'enter' && alert) return follow(board, alert);
    return enter(board, {
      ...mode,
      selected: alerts[within(at + pagerStep(key, room.rows), alerts.length, 1)]?.id,
    });
  },
  hints: ({ alerts }) => [
    ...(alerts.length > 0
      ? ([
          ['enter', 'go there'],
          ['m', 'mark all as read'],
          ['↑↓', 'move'],
        ] as const)
      : []),
    ['esc', 'back', true],
  ],
  page(board, mode, { cols, rows }) {
    const [{ alerts, now }, at, height] = [board, placeOf(board, mode), Math.max(0, rows - HEAD)];
    const from = within(at - Math.floor(height / 2), alerts.length, height);
    const lines = alerts
      .slice(from, from + height)
      .map((alert) => alertLine(alert, alert === alerts[at], now, cols));
    if (alerts.length === 0) lines.push([span('Nothing has happened yet.', 'dim')]);
    const title = fit([span('Activity', 'bold'), span(`  ${unreadOf(board)} unread`, 'dim')], cols);
    return [title, [], ...Array.from({ length: height }, (_, row) => lines[row] ?? [])];
  },
};
