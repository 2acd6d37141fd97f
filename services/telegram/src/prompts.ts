/** Takes the user's words to an agent, through the guarded send and with none of its guards lifted. */
import { MusterError } from '@muster/protocol/errors';
import { hasEnded } from '@muster/protocol/states';
import { shorten } from '@muster/protocol/text';
import { MAX_BUTTONS, subjectOf } from './cards.ts';
import { type Desk, PATIENT } from './link.ts';
import type { Card, Draft, Subject } from './state.ts';

const WAITED = 'This came while Muster was away. Send it now?';

export const DISCARD: Card['buttons'][number] = { label: 'Discard', action: { kind: 'discard' } };

export const preview = ({ text }: Draft): string => shorten(text, 500);

/** It may be called again for the same draft, which is still typed once. Says what became of it. */
export async function deliver(
  { bus, state, replies }: Desk,
  to: Subject,
  { message, text }: Draft,
): Promise<string> {
  const {
    id,
    name,
    agent,
    occupant,
    state: now,
  } = await bus.call('sessions.find', { session: to.session }, PATIENT);
  if (agent === null)
    throw new MusterError(
      'refused',
      `No agent runs in ${name}, and nothing is typed into a shell from here.`,
    );
  if (agent !== to.agent)
    throw new MusterError('refused', `${name} runs ${agent} now, so nothing was typed. See /sessions.`);
  if (text.trimStart().startsWith('!'))
    throw new MusterError(
      'refused',
      'An agent would run a prompt that starts with "!" as a command. Reword it.',
    );
  const prompt = `${state.data.salt}${message}`;
  const request = { session: id, text, prompt, ...(now !== 'paused' && { occupant }) };
  const sent = await bus.call('sessions.send', request, PATIENT);
  await state.change({ selected: to });
  await replies.expect({ to, message, prompt });
  return sent.state === 'queued'
    ? `Queued for ${name}, since ${sent.reason ?? 'it is busy'}.`
    : `For ${name}.`;
}

/** Asks before words that waited become the answer to a card's question. The button is bound to that dialog. */
export function confirmAnswer({ chat }: Desk, { about, dialog }: Card, draft: Draft): Promise<void> {
  const action = { kind: 'answer', choice: { kind: 'text', text: draft.text } } as const;
  return chat.post(
    {
      text: { title: WAITED, body: preview(draft) },
      buttons: [{ label: 'Answer with it', action }, DISCARD],
      about,
      dialog: dialog && { ...dialog, takesText: false },
    },
    draft.message,
  );
}

/** Sends at once only when the agent is known and the words are fresh. Otherwise it asks. */
export async function offer(
  desk: Desk,
  to: Subject | null | undefined,
  draft: Draft,
  waited: boolean,
): Promise<void> {
  const { bus, chat } = desk;
  const sessions = await bus.call('sessions.list', {}, PATIENT);
  const agents = sessions.filter(({ agent, state }) => agent && (state === 'paused' || !hasEnded(state)));
  const listed = sessions.find(({ id }) => id === to?.session);
  const [only] = agents.length === 1 && to === null ? agents : [];
  const target = listed && to ? to : only && subjectOf(only);
  if (target && !waited)
    return chat.say({ footer: await deliver(desk, target, draft) }, target, draft.message);

  const choices =
    listed && to
      ? [{ name: listed.name, to }]
      : agents.map((each) => ({ name: each.name, to: subjectOf(each) }));
  if (choices.length === 0) throw new MusterError('not-found', 'No agent is running. /new starts one.');
  const buttons = choices.slice(0, MAX_BUTTONS).map(({ name, to: chosen }) => ({
    label: `Send to ${name}`,
    action: { kind: 'send', to: chosen } as const,
  }));
  const title = waited ? WAITED : 'Which agent is this for?';
  const footer =
    choices.length > MAX_BUTTONS ? 'For another, choose it with /status NAME and write again.' : undefined;
  await chat.post(
    { text: { title, body: preview(draft), footer }, buttons: [...buttons, DISCARD], draft },
    draft.message,
  );
}
