import { hash } from 'node:crypto';
import { toMilliseconds } from '@muster/config/setting-types';
import type { Input, Output } from '@muster/protocol/catalog';
import { Id } from '@muster/protocol/define';
import { Prompt } from '@muster/protocol/driving';
import { MusterError } from '@muster/protocol/errors';
import { newId } from '@muster/protocol/ids';
import { assertNotLost, assertPromptFits, hasGot, isPending } from '@muster/protocol/prompts';
import type { Session } from '@muster/protocol/sessions';
import { printable } from '@muster/protocol/text';
import { Courier, type Parts } from './courier.ts';
import { assertOccupant, assertRunning, assertSafe } from './guards.ts';
import { type Entry, isUndelivered } from './prompts.ts';
import { cleanText } from './text.ts';
import { habitsOf } from './watch.ts';

const PREVIEW_LENGTH = 200;
const BEHIND = 'earlier prompts wait';

type Place = 'first' | 'last';
type Letter = Pick<Entry, 'text'> & Partial<Pick<Entry, 'id' | 'occupant' | 'queue' | 'unguarded'>>;

const digestOf = (text: string): string => hash('sha256', text).slice(0, 16);

/** A sender's name for a prompt may be any text, and an id becomes a file's name. */
function promptId(reference: string): string {
  return Id.safeParse(reference).success ? reference : digestOf(reference);
}

/** Takes prompts in, and keeps a courier running for each session that has any. */
export class Outbox {
  readonly #couriers = new Map<string, Courier>();
  readonly #admitting = new Map<string, Promise<void>>();

  constructor(private readonly parts: Parts) {}

  start(): void {
    const { prompts } = this.parts;
    for (const entry of prompts.all()) if (isPending(entry)) this.#dispatch(entry.session);
  }

  stop(): void {
    for (const courier of this.#couriers.values()) courier.stop();
  }

  async send(request: Input<'sessions.send'>, place: Place = 'last'): Promise<Prompt> {
    const id = request.prompt === undefined ? newId() : promptId(request.prompt);
    assertPromptFits(Buffer.byteLength(request.text));
    const text = cleanText(request.text);
    if (!text) throw new MusterError('usage', 'The prompt is empty. To press Enter, use `muster keys`.');
    // A repeat can overtake the first request, which may be waiting for the disk or for a resume.
    while (this.#admitting.has(id)) await Promise.allSettled([this.#admitting.get(id)]);
    if (!this.#isRepeat(id, request.session, text)) {
      const admitted = this.#admit({ ...request, text }, id, place).finally(() => this.#admitting.delete(id));
      this.#admitting.set(id, admitted);
      await admitted;
    }
    const until = request.queue ? 'settled' : 'ended';
    return assertNotLost(await this.follow({ prompt: id, until, waitMs: request.waitMs }));
  }

  async follow({ prompt, until, waitMs }: Input<'sessions.prompt'>): Promise<Prompt> {
    const entry = this.#find(prompt);
    return Prompt.parse(await this.parts.prompts.when(entry, (now) => hasGot(now, until), waitMs));
  }

  /** What a prompt for the session's present occupant is bound to. */
  occupantOf({ id, occupant }: Session): string | null {
    return this.parts.roster.record(id)?.program.kind === 'agent' ? null : occupant;
  }

  /** Queues text that has passed the guards. The session may be one that is still being launched. */
  async post(
    { id: session, name }: Pick<Session, 'id' | 'name'>,
    letter: Letter,
    place: Place,
  ): Promise<void> {
    const { context, prompts } = this.parts;
    const { text, id = newId(), occupant = null, queue = true, unguarded = false } = letter;
    const now = Date.now();
    const expires = new Date(now + toMilliseconds(context.settings()['send.expiry'])).toISOString();
    const reason = place === 'last' && prompts.pending(session).length > 0 ? BEHIND : null;
    const preview = printable(text.slice(0, PREVIEW_LENGTH));
    const prompt = { id, session, name, reason, preview, created: new Date(now).toISOString(), expires };
    const unsent = { state: 'queued', entered: null, before: null } as const;
    await prompts.add(
      { ...prompt, ...unsent, text, digest: digestOf(text), occupant, queue, unguarded },
      place,
    );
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

  async cancel(reference: string): Promise<Prompt> {
    const { prompts } = this.parts;
    const entry = this.#find(reference);
    const { id } = entry;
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

  #find(reference: string): Entry {
    const entry = this.parts.prompts.get(promptId(reference));
    if (entry) return entry;
    throw new MusterError(
      'not-found',
      `There is no prompt "${printable(reference)}". \`muster queue list\` shows them.`,
    );
  }

  #isRepeat(id: string, reference: string, text: string): boolean {
    const { roster, prompts } = this.parts;
    const earlier = prompts.get(id);
    if (!earlier || earlier.state === 'refused') return false;
    const sameSession =
      [earlier.session, earlier.name].includes(reference) && !roster.record(earlier.session);
    if (earlier.digest === digestOf(text) && (sameSession || roster.find(reference).id === earlier.session))
      return true;
    throw new MusterError(
      'refused',
      `Nothing was sent: that id belongs to another prompt, to ${earlier.name}. Give this one its own.`,
    );
  }

  async #admit(request: Input<'sessions.send'>, id: string, place: Place): Promise<void> {
    const { context, roster, prompts } = this.parts;
    const session = roster.find(request.session);
    assertOccupant(session, request.occupant);
    if (session.state !== 'paused') assertRunning(session);
    assertSafe(session, habitsOf(context, session.agent), request);
    if (!request.queue && prompts.pending(session.id).length > 0)
      throw new MusterError(
        'refused',
        `Nothing was sent to ${session.name}: ${BEHIND}. See \`muster queue list\`.`,
      );
    if (session.state === 'paused') await this.parts.wake(session, request.env);
    await this.post(session, { ...request, id, occupant: this.occupantOf(roster.find(session.id)) }, place);
  }
}
