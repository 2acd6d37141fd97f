/** Sorts what arrives: before pairing only the code counts, and afterwards only the paired user. */
import type { Message, Update } from 'grammy/types';
import { onPress } from './buttons.ts';
import { COMMANDS, helpText } from './commands.ts';
import { openDesk } from './desk.ts';
import type { Link } from './link.ts';
import { onMessage } from './messages.ts';
import { judge } from './pairing.ts';
import { poll } from './poll.ts';
import { adding } from './state.ts';

function isFrom({ message, callback_query: press }: Update, owner: number): boolean {
  return (message ?? press)?.from?.id === owner && (message ?? press?.message)?.chat.id === owner;
}

/** `tried` is called after each try at the code, right or wrong. */
export function listen(link: Link, tried: () => Promise<void>): Promise<never> {
  const { state, telegram } = link;
  let desk = state.data.owner && openDesk(link, state.data.owner.id);

  const verdictOn = (message: Message | undefined): ReturnType<typeof judge> =>
    message && state.data.pairing ? judge(state.data.pairing, message, Date.now()) : null;

  const pair = async (message: Message, update: number): Promise<void> => {
    const { pairing } = state.data;
    // In the same write as the outcome. Handled again, the code would be a prompt, and a wrong one a second try.
    const handled = adding(state.data.handled, update);
    if (verdictOn(message) === 'right' && message.from) {
      const { id, first_name: name, username } = message.from;
      const owner = { id, name: username ? `${name} (@${username})` : name };
      await state.change({ handled, pairing: null, owner });
      desk = openDesk(link, id);
      const menu = Object.entries(COMMANDS).map(([command, { help }]) => ({ command, description: help }));
      link.detach(telegram.api.setMyCommands(menu, { scope: { type: 'chat', chat_id: id } }));
      link.detach(desk.chat.say({ title: 'Paired with Muster', body: helpText() }));
    } else if (pairing) await state.change({ handled, pairing: { ...pairing, tries: pairing.tries + 1 } });
    await tried();
  };

  const wanted = (update: Update): boolean =>
    state.data.owner ? isFrom(update, state.data.owner.id) : verdictOn(update.message) !== null;

  return poll(link, wanted, async ({ update_id: update, message, callback_query: press }, again) => {
    if (desk && press) await onPress(desk, press, again);
    else if (desk && message) await onMessage(desk, message, again);
    else if (message) await pair(message, update);
  });
}
