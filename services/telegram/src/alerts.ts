/** Shows what the notify service has decided for Telegram, and marks a dialog's message once it is settled. */
import { isMusterError } from '@muster/protocol/errors';
import type { Dispatch } from '@muster/protocol/notify';
import type { Session } from '@muster/protocol/sessions';
import { hasEnded } from '@muster/protocol/states';
import { alertCard, sessionCard } from './cards.ts';
import { type Desk, PATIENT } from './link.ts';
import type { Card } from './state.ts';

async function sessionNow({ bus }: Desk, session: string): Promise<Session | undefined> {
  try {
    return await bus.call('sessions.find', { session }, PATIENT);
  } catch (error) {
    if (isMusterError(error, 'not-found')) return undefined;
    throw error;
  }
}

/** With the start of the agent's answer, unless the user is getting that whole. */
async function doneCard(
  { bus, replies }: Desk,
  dispatch: Dispatch,
  session: Session,
): Promise<Card | undefined> {
  const [page] = await Promise.allSettled([
    bus.call('sessions.transcript', { session: session.id, last: 1 }, PATIENT),
  ]);
  const said =
    page.status === 'fulfilled' ? page.value.turns.findLast(({ role }) => role === 'assistant') : undefined;
  if (replies.covers(session.id, said?.time ?? session.since)) return undefined;
  return alertCard({ ...dispatch, body: said?.text ?? dispatch.body }, session);
}

async function cardFor(desk: Desk, dispatch: Dispatch): Promise<Card | undefined> {
  const [alert, another] = dispatch.alerts;
  const session = alert?.session && !another ? await sessionNow(desk, alert.session) : undefined;
  if (!alert || !session) return alertCard(dispatch);
  if (alert.kind === 'done') return doneCard(desk, dispatch, session);
  if (alert.kind !== 'needs-you' && alert.kind !== 'error') return alertCard(dispatch, session);
  if (!session.needsYou) return undefined;
  const card = sessionCard(session, dispatch.title);
  // The dialog that followed the alert's may have been shown in its place.
  const shown = desk.state.data.cards.some(
    ({ dialog, about }) => dialog && about?.session === session.id && dialog.id === card.dialog?.id,
  );
  return shown && dispatch.action === 'raise' ? undefined : card;
}

export async function showDispatch(desk: Desk, dispatch: Dispatch): Promise<void> {
  const { chat, state } = desk;
  if (dispatch.action !== 'withdraw') {
    const card = await cardFor(desk, dispatch);
    if (card) await chat.post({ ...card, dispatch: dispatch.message });
    // It may have been answered while the message was on its way.
    if (card?.about) desk.settle(card.about.session);
  } else if (dispatch.standing === 0) {
    const card = state.data.cards.find((each) => each.dispatch === dispatch.message && !each.dialog);
    if (card) await chat.close(card, 'Settled.');
  }
  await state.change({ dispatched: dispatch.seq });
}

/** Closes the cards of a session's dialogs that are no longer open. */
export async function settleDialogs(desk: Desk, id: string): Promise<void> {
  const cards = desk.state.data.cards.filter(({ dialog, about }) => dialog && about?.session === id);
  if (cards.length === 0) return;
  // The roster's view may be behind what a card was made from.
  const session = await sessionNow(desk, id);
  const outcome = !session || hasEnded(session.state) ? 'Its session has ended.' : 'Answered elsewhere.';
  const settled = cards.filter(
    ({ dialog, message }) => dialog?.id !== session?.detail?.dialog && !desk.answering.has(message),
  );
  await Promise.all(settled.map((card) => desk.chat.close(card, outcome)));
}
