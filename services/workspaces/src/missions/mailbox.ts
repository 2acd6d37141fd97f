/** What a mission's messages mean, as pure functions. */
import { Id } from '@muster/protocol/define';
import { MusterError } from '@muster/protocol/errors';
import { Letter, Mission } from '@muster/protocol/missions';
import * as z from 'zod';

/** Its file is written whole for each message. Past this only the result is taken. */
const MAX_MESSAGES = 500;

export const Mailbox = z.object({
  id: Id,
  parent: Id.nullable(),
  messages: z.array(Letter),
  /** The questions whose reply the child has been given. */
  fetched: z.array(z.int()),
  /** The state that the parent last heard of. */
  heard: Mission.shape.state,
});
export type Mailbox = z.infer<typeof Mailbox>;

export type Draft = Omit<Letter, 'number' | 'time'>;

export function replyTo({ messages }: Mailbox, { number }: Letter): Letter | undefined {
  return messages.find(({ answers }) => answers === number);
}

/** The child's result, unless it has been told more since. */
export function resultOf({ messages }: Mailbox): Letter | undefined {
  const last = messages.findLast(({ kind }) => kind === 'complete' || kind === 'tell');
  return last?.kind === 'complete' ? last : undefined;
}

/** A result closes the questions before it. */
function questionsOf({ messages }: Mailbox): Letter[] {
  const since = messages.findLastIndex(({ kind }) => kind === 'complete');
  return messages.slice(since + 1).filter(({ kind }) => kind === 'ask');
}

export function openQuestions(box: Mailbox): Letter[] {
  return questionsOf(box).filter((question) => !replyTo(box, question));
}

/**
 * The question that these words repeat. Once the child has had the reply and the talk has moved on, the same words
 * are a new question: an old "yes" must not answer a later "May I push?".
 */
export function repeated(box: Mailbox, text: string): Letter | undefined {
  const question = questionsOf(box).findLast((each) => each.text === text);
  const isOver =
    question && box.fetched.includes(question.number) && replyTo(box, question) !== box.messages.at(-1);
  return isOver ? undefined : question;
}

/** Among several open questions it never guesses. */
export function questionToAnswer(box: Mailbox, number: number | undefined): Letter {
  const open = openQuestions(box);
  const [only, other] = open.filter((question) => question.number === (number ?? question.number));
  if (only && !other) return only;
  const numbers = open.map((question) => question.number).join(', ');
  if (only) throw new MusterError('usage', `Questions ${numbers} are open. Say which one this answers.`);
  const cause = number === undefined ? 'No question is open' : `Question ${number} is not open`;
  throw new MusterError('refused', `${cause}. It may have its reply already: \`muster mission show\` tells.`);
}

export function assertRoom({ messages }: Mailbox): void {
  if (messages.length >= MAX_MESSAGES)
    throw new MusterError(
      'refused',
      `A mission holds ${MAX_MESSAGES} messages. Complete it, and start another.`,
    );
}
