/** What a press does. A button is known only by its message and its number, so it can do nothing else. */
import type { Choice } from '@muster/protocol/driving';
import { MusterError } from '@muster/protocol/errors';
import { shorten } from '@muster/protocol/text';
import type { CallbackQuery } from 'grammy/types';
import { explain } from './api.ts';
import { show, startWork } from './commands.ts';
import { type Desk, PATIENT } from './link.ts';
import { deliver } from './prompts.ts';
import type { Action, OpenCard } from './state.ts';

const MAX_TOAST = 200;
/** Failing logs are fetched before the agent gets them. */
const GITHUB = { timeoutMs: 120_000 };

const stale = (): MusterError => new MusterError('refused', 'That is settled already. Nothing was done.');

/** These may be done twice to no more effect. */
const REPEATABLE = new Set<Action['kind']>(['answer', 'show', 'send', 'discard']);

export async function answer(desk: Desk, card: OpenCard, choice: Choice): Promise<string> {
  const { bus, state, replies, answering } = desk;
  const { about: to, dialog, message } = card;
  if (!to || !dialog) throw stale();
  const { detail } = await bus.call('sessions.find', { session: to.session }, PATIENT);
  if (detail?.dialog !== dialog.id) throw stale();
  if (choice.kind !== 'deny' && detail.command !== dialog.command)
    throw new MusterError('refused', 'It asks about something else than was shown. /status shows what.');
  const since = new Date().toISOString();
  answering.add(message);
  try {
    const given = await bus.call(
      'sessions.answer',
      { session: to.session, dialog: dialog.id, choice },
      { timeoutMs: 15_000 },
    );
    await state.change({ selected: to });
    if (choice.kind !== 'deny') await replies.expect({ to, message, since });
    const outcome = `You answered: ${given.answer}`;
    desk.detach(desk.chat.close(card, outcome));
    return outcome;
  } finally {
    answering.delete(message);
    desk.settle(to.session);
  }
}

async function act(desk: Desk, card: OpenCard, action: Action): Promise<string | undefined> {
  const { bus, chat, replies } = desk;
  const { draft, about, message } = card;
  const close = (outcome: string): string => (desk.detach(chat.close(card, outcome)), outcome);
  switch (action.kind) {
    case 'answer':
      return answer(desk, card, action.choice);
    case 'show':
      return void desk.detach(
        show(desk, await bus.call('sessions.find', { session: action.session }, PATIENT)),
      );
    case 'continue': {
      const { id } = await bus.call('sessions.continue', { session: action.session });
      if (about) await replies.expect({ to: about, message, prompt: id });
      return close('Told to continue.');
    }
    case 'send':
      return draft && close(await deliver(desk, action.to, draft));
    case 'new':
      if (draft) startWork(desk, action.project, draft);
      return close('Starting.');
    case 'fix': {
      const { outcome } = await bus.call('github.fix', { workspace: action.workspace }, GITHUB);
      return close(outcome === 'queued' ? 'The log is queued for its agent.' : 'Its agent has the log.');
    }
    case 'rerun': {
      const { checks } = await bus.call('github.rerun', { workspace: action.workspace }, GITHUB);
      return close(`Running again: ${checks.join(', ')}`);
    }
    case 'discard':
      return close('Discarded.');
  }
}

async function attempt(
  desk: Desk,
  { message, data }: CallbackQuery,
  again: boolean,
): Promise<string | undefined> {
  const card = desk.state.data.cards.find((each) => each.message === message?.message_id);
  const action = card?.buttons[Number(data)]?.action;
  if (!card || !action) throw stale();
  if (again && !REPEATABLE.has(action.kind))
    throw new MusterError(
      'failed',
      'Muster restarted, so that may not have been done. Check before you press again.',
    );
  return act(desk, card, action);
}

export async function onPress(desk: Desk, query: CallbackQuery, again: boolean): Promise<void> {
  const toast = await attempt(desk, query, again).then(
    (text = '') => ({ text, show_alert: false }),
    (error: unknown) => ({ text: explain(error), show_alert: true }),
  );
  desk.signal.throwIfAborted();
  // It fails for a press that waited too long, whose user no longer looks.
  const text = shorten(toast.text, MAX_TOAST).toWellFormed();
  await Promise.allSettled([desk.telegram.api.answerCallbackQuery(query.id, { ...toast, text })]);
}
