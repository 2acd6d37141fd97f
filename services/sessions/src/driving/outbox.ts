import { toMilliseconds } from '@muster/config/setting-types';
import type { Input, Output } from '@muster/protocol/catalog';
import { Prompt } from '@muster/protocol/driving';
import { MusterError } from '@muster/protocol/errors';
import { newId } from '@muster/protocol/ids';
import { assertNotLost, assertPromptFits, isPending } from '@muster/protocol/prompts';
import type { Session } from '@muster/protocol/sessions';
import { printable } from '@muster/protocol/text';
import { Courier, type Parts } from './courier.ts';
import { assertOccupant, assertRunning, assertSafe } from './guards.ts';
import { type Entry, isUndelivered } from './prompts.ts';
import { STARTING } from './steps.ts';
import { cleanText } from './text.ts';
import { habitsOf } from './watch.ts';

/** A sender hears how far its prompt got by then, which is before its call would time out. */
const REPLY_MS = 8000;
const PREVIEW_LENGTH = 200;
const BEHIND = 'earlier prompts wait';

type Letter = Pick<Entry, 'text'> & Partial<Pick<Entry, 'id' | 'occupant' | 'queue' | 'unguarded'>>;

/** Takes prompts in, and keeps a courier running for each session that has any. */
export class Outbox {
  readonly #couriers = new Map<string, Courier>();

  constructor(private readonly parts: Parts) {}

  start(): void {
    const { prompts } = this.parts;
    for (const entry of prompts.all()) if (isPending(entry)) this.#dispatch(entry.session);
  }

  stop(): void {
    for (const courier of this.#couriers.values()) courier.stop();
  }

  async send(request: Input<'sessions.send'>, place: 'first' | 'last' = 'last'): Promise<Prompt> {
    const { context, roster, prompts } = this.parts;
    const id = request.prompt ?? newId();
    if (prompts.get(id)) return this.#outcome(id);
    assertPromptFits(Buffer.byteLength(request.text));
    const text = cleanText(request.text);
    if (!text) throw new MusterError('usage', 'The prompt is empty. To press Enter, use `muster keys`.');

    const session = roster.find(request.session);
    assertOccupant(session, request.occupant);
    if (session.state !== 'paused') assertRunning(session);
    assertSafe(session, habitsOf(context, session.agent), { ...request, text });
    if (!request.queue && prompts.pending(session.id).length > 0)
      throw new MusterError(
        'refused',
        `Nothing was sent to ${session.name}: ${BEHIND}. See \`muster queue list\`.`,
      );
    if (session.state === 'paused') await this.parts.wake(session, request.env);
    await this.post(
      session,
      { ...request, id, text, occupant: this.occupantOf(roster.find(session.id)) },
      place,
    );
    return this.#outcome(id);
  }

  /** What a prompt for the session's present occupant is bound to. */
  occupantOf({ id, occupant }: Session): string | null {
    return this.parts.roster.record(id)?.program.kind === 'agent' ? null : occupant;
  }

  /** Queues text that has passed the guards. The session may be one that is still being launched. */
  async post(
    { id: session, name }: Pick<Session, 'id' | 'name'>,
    letter: Letter,
    place: 'first' | 'last',
  ): Promise<void> {
    const { context, prompts } = this.parts;
    const { text, id = newId(), occupant = null, queue = true, unguarded = false } = letter;
    const now = Date.now();
    const expires = new Date(now + toMilliseconds(context.settings()['send.expiry'])).toISOString();
    const reason = place === 'last' && prompts.pending(session).length > 0 ? BEHIND : null;
    const preview = printable(text.slice(0, PREVIEW_LENGTH));
    const prompt = { id, session, name, reason, preview, created: new Date(now).toISOString(), expires };
    const unsent = { state: 'queued', entered: null, before: null } as const;
    await prompts.add({ ...prompt, ...unsent, text, occupant, queue, unguarded }, place);
    this.#dispatch(session);
  }

  list(reference: string | undefined): Output<'sessions.queue'> {
    const { roster, prompts } = this.parts;
    const only = reference === undefined ? undefined : roster.find(reference, true).id;
    return prompts
      .all()
      .filter(
        (entry) => (isPending(entry) || isUndelivered(entry)) && entry.session === (only ?? entry.session),
      )
      .map((entry) => ({
        ...Prompt.parse(entry),
        name: roster.record(entry.session)?.name ?? entry.name,
        text: entry.text,
      }));
  }

  async cancel(id: string): Promise<Prompt> {
    const { prompts } = this.parts;
    const entry = prompts.get(id);
    if (!entry)
      throw new MusterError(
        'not-found',
        `There is no prompt "${printable(id)}". \`muster queue list\` shows them.`,
      );
    if (entry.entered && !isUndelivered(entry) && entry.state !== 'cancelled')
      throw new MusterError(
        'refused',
        `Prompt ${id} has already been sent. \`muster keys\` can interrupt its turn.`,
      );
    const reason = entry.state === 'typing' ? 'its text may be left in the input box' : null;
    await prompts.end(id, 'cancelled', reason);
    this.#couriers.get(entry.session)?.stir();
    return Prompt.parse({ ...entry, state: 'cancelled', reason });
  }

  #dispatch(session: string): void {
    const running = this.#couriers.get(session);
    if (running) return running.stir();
    const courier = new Courier(this.parts, session);
    this.#couriers.set(session, courier);
    void courier.run(() => this.#couriers.delete(session));
  }

  /** The prompt once it has ended or must wait for someone, or as it is when the time is up. */
  async #outcome(id: string): Promise<Prompt> {
    const { prompts } = this.parts;
    const isClear = (entry?: Entry): boolean =>
      !entry ||
      !isPending(entry) ||
      (entry.queue && entry.reason !== null && entry.reason !== STARTING.reason);
    if (!isClear(prompts.get(id))) {
      await new Promise<void>((resolve) => {
        const finish = (): void => {
          clearTimeout(timer);
          prompts.off('change', check);
          resolve();
        };
        const check = (entry: Entry): void => void (entry.id === id && isClear(entry) && finish());
        const timer = setTimeout(finish, REPLY_MS);
        prompts.on('change', check);
      });
    }
    return assertNotLost(Prompt.parse(prompts.get(id)));
  }
}
