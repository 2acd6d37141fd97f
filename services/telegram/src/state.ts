/** All that the bot remembers, but for its token. */
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Id, Time } from '@muster/protocol/define';
import { Choice } from '@muster/protocol/driving';
import { defineFormat } from '@muster/store/format';
import { readJson, writeJson } from '@muster/store/json';
import { Turns } from '@muster/system/turns';
import * as z from 'zod';
import { Text } from './text.ts';

/** Of each list below. Past it the oldest entry is forgotten. */
const KEPT = 200;

/** A session, and the agent that the user takes to be in it. */
export const Subject = z.object({ session: Id, agent: z.string().nullable() });
export type Subject = z.infer<typeof Subject>;

/** A prompt from the chat. `message` is the user's, and makes the prompt's id. */
export const Draft = z.object({ message: z.int(), text: z.string() });
export type Draft = z.infer<typeof Draft>;

export const Action = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('answer'), choice: Choice }),
  z.object({ kind: z.enum(['show', 'continue']), session: Id }),
  z.object({ kind: z.literal('send'), to: Subject }),
  z.object({ kind: z.literal('new'), project: Id }),
  z.object({ kind: z.enum(['fix', 'rerun']), workspace: Id }),
  z.object({ kind: z.literal('discard') }),
]);
export type Action = z.infer<typeof Action>;

/** A message, and what its buttons do. Telegram is told only each button's number. */
export const Card = z.object({
  text: Text,
  buttons: z.array(z.object({ label: z.string(), action: Action })),
  about: Subject.optional(),
  /** The one dialog that it can answer, as it was shown. */
  dialog: z.object({ id: z.string(), command: z.string().optional(), takesText: z.boolean() }).optional(),
  /** What its `send` and `new` buttons deliver. */
  draft: Draft.optional(),
  /** The dispatch that it showed. */
  dispatch: z.int().optional(),
});
export type Card = z.infer<typeof Card>;

export const OpenCard = Card.extend({ message: z.int() });
export type OpenCard = z.infer<typeof OpenCard>;

/** An agent's answer that the user is waiting for: to a prompt, or else the first after `since`. */
export const Awaited = z.object({
  to: Subject,
  message: z.int(),
  prompt: Id.optional(),
  since: Time.optional(),
  partsSent: z.int(),
});
export type Awaited = z.infer<typeof Awaited>;

export const Pairing = z.object({ code: z.string(), made: z.number(), tries: z.int() });
export type Pairing = z.infer<typeof Pairing>;

const Data = z.object({
  bot: z.object({ name: z.string(), apiUrl: z.string(), tokenIn: z.enum(['keyring', 'file']) }),
  /** Makes the ids of prompts differ from those of an earlier set-up. */
  salt: Id,
  pairing: Pairing.nullable(),
  /** In a private chat, the chat's id is the user's. */
  owner: z.object({ id: z.number(), name: z.string() }).nullable(),
  /** The update being handled, and those that have been. Ids do not always grow, so there is no high mark. */
  handling: z.number().nullable().default(null),
  handled: z.array(z.number()).default([]),
  dispatched: z.int().default(0),
  /** Where plain text goes. */
  selected: Subject.nullable().default(null),
  /** What each message was about, and whether it asked a question that a reply could answer. */
  subjects: z.array(Subject.extend({ message: z.int(), asked: z.boolean().optional() })).default([]),
  cards: z.array(OpenCard).default([]),
  awaited: z.array(Awaited).default([]),
  /** The time of each session's last answer that was passed on. */
  relayed: z.array(z.object({ session: Id, time: Time })).default([]),
});
type Data = z.infer<typeof Data>;

const FILE = 'state.json';
const FORMAT = defineFormat(Data);

export const adding = <T>(list: T[], entry: T): T[] => [...list, entry].slice(-KEPT);

export class State {
  readonly #writes = new Turns();
  #erased = false;

  private constructor(
    readonly folder: string,
    public data: Data,
  ) {}

  static open(folder: string): State | undefined {
    const data = readJson(join(folder, FILE), FORMAT);
    return data && new State(folder, data);
  }

  static async create(folder: string, fields: z.input<typeof Data>): Promise<State> {
    const state = new State(folder, Data.parse(fields));
    await state.change({});
    return state;
  }

  /** Shows at once, and resolves when it is on disk. */
  change(fields: Partial<Data>): Promise<void> {
    this.data = { ...this.data, ...fields };
    return this.#writes.take(FILE, async () => {
      if (!this.#erased) await writeJson(join(this.folder, FILE), FORMAT, this.data);
    });
  }

  async erase(): Promise<void> {
    this.#erased = true;
    await this.#writes.settled();
    await rm(this.folder, { recursive: true, force: true });
  }
}
