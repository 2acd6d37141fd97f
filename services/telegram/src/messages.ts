/** What a message from the paired user does. */
import { MusterError } from '@muster/protocol/errors';
import type { Message } from 'grammy/types';
import { explain } from './api.ts';
import { answer } from './buttons.ts';
import { COMMANDS, helpText } from './commands.ts';
import { saveAttachment } from './files.ts';
import type { Desk } from './link.ts';
import { confirmAnswer, offer } from './prompts.ts';

/** A message older than this was written to a state of things that may have passed. */
const FRESH_MS = 10 * 60_000;

/** A slash anywhere but here would reach the agent as one of its own commands, which change its settings. */
const COMMAND = /^\s*\/([^\s@]*)\S*\s*(.*)$/s;

async function route(desk: Desk, incoming: Message, again: boolean): Promise<void> {
  const { chat, state } = desk;
  const { message_id: message, date, reply_to_message: quoted } = incoming;
  const words = incoming.text ?? incoming.caption ?? '';
  const waited = Date.now() - date * 1000 > FRESH_MS;
  const about = state.data.subjects.find((each) => each.message === quoted?.message_id);
  // A reply to a message of no one session is never taken for the selected one.
  const subject = quoted ? about && { session: about.session, agent: about.agent } : state.data.selected;

  const [, typed, rest = ''] = COMMAND.exec(words) ?? [];
  if (typed !== undefined) {
    const name = typed.toLowerCase();
    const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
    if (!command)
      return chat.say({
        title: name === 'start' ? undefined : 'There is no such command.',
        body: helpText(),
      });
    if (command.acts && (waited || again)) {
      const cause = waited
        ? 'That came while Muster was away, and was not done'
        : 'Muster restarted, so that may not have been done';
      throw new MusterError('refused', `${cause}. See /sessions, and send it again if you still want it.`);
    }
    return command.run(desk, { message, text: rest.trim(), subject });
  }

  const card = state.data.cards.find((each) => each.message === quoted?.message_id);
  if (card?.dialog?.takesText && incoming.text) {
    if (waited) return confirmAnswer(desk, card, { message, text: words });
    return void (await answer(desk, card, { kind: 'text', text: words }));
  }
  // These very words may be what settled the question.
  if (again && about?.asked && incoming.text)
    throw new MusterError(
      'failed',
      'Muster restarted, so that may not have arrived. See /tail before you send it again.',
    );
  const path = await saveAttachment(desk, incoming);
  if (!path && !incoming.text) throw new MusterError('usage', 'Only text, photos and files reach an agent.');
  const text = [words, path && `The attached file is ${path}`].filter(Boolean).join('\n\n');
  return offer(desk, subject, { message, text }, waited);
}

export async function onMessage(desk: Desk, message: Message, again: boolean): Promise<void> {
  try {
    await route(desk, message, again);
  } catch (error) {
    desk.signal.throwIfAborted();
    await Promise.allSettled([desk.chat.say({ body: explain(error) }, undefined, message.message_id)]);
  }
}
