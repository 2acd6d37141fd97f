import { followChannel } from '@muster/bus/channel';
import { watchView } from '@muster/bus/views';
import { settleDialogs, showDispatch } from './alerts.ts';
import { explain } from './api.ts';
import { Chat } from './chat.ts';
import type { Desk, Link } from './link.ts';
import { Replies } from './replies.ts';

/** Starts all that serves a paired user. It ends with the link. */
export function openDesk(link: Link, owner: number): Desk {
  const { bus, state, health, signal } = link;
  const paired = { ...link, chat: new Chat(link, owner) };
  const settle = (session: string): void => link.detach(settleDialogs(desk, session));
  const desk: Desk = { ...paired, replies: new Replies(paired), answering: new Set(), settle };

  const roster = watchView(bus, 'sessions', settle);
  for (const { about } of state.data.cards) if (about) settle(about.session);
  const stopAlerts = followChannel(bus, 'telegram', {
    after: state.data.dispatched,
    problem: () => health.problem,
    deliver: (dispatch) =>
      showDispatch(desk, dispatch).catch((error: unknown) => Promise.reject(new Error(explain(error)))),
  });
  signal.addEventListener('abort', () =>
    [roster.stop, stopAlerts, desk.replies.stop].forEach((stop) => stop()),
  );
  return desk;
}
