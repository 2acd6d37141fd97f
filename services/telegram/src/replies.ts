/** Brings an agent's answer back to the chat, also when it comes after a restart. */
import type { Stop } from '@muster/bus/client';
import { watchView } from '@muster/bus/views';
import type { Reply } from '@muster/protocol/conversation';
import type { Prompt } from '@muster/protocol/driving';
import { isMusterError } from '@muster/protocol/errors';
import { groupOf } from '@muster/protocol/states';
import { explain } from './api.ts';
import { PATIENT, type Paired } from './link.ts';
import { adding, type Awaited } from './state.ts';
import { split } from './text.ts';

/** About 70,000 characters, which take 20 s to send. */
const MAX_PARTS = 20;
const WAIT_MS = 30_000;

export class Replies {
  /** Those whose prompt is still in its queue, by the prompt's id. */
  readonly #queued = new Map<string, Awaited>();
  readonly #prompts;
  readonly stop: Stop;

  constructor(private readonly link: Paired) {
    this.#prompts = watchView(link.bus, 'prompts', (_, prompt) => prompt && this.#promptChanged(prompt));
    this.stop = this.#prompts.stop;
    for (const awaited of link.state.data.awaited) this.#follow(awaited);
  }

  async expect(wanted: Omit<Awaited, 'partsSent'>): Promise<void> {
    const { state } = this.link;
    const covers = ({ to, prompt, message }: Awaited): boolean =>
      wanted.prompt
        ? message === wanted.message
        : to.session === wanted.to.session && !this.#queued.has(prompt ?? '');
    if (state.data.awaited.some(covers)) return;
    const awaited = { ...wanted, partsSent: 0 };
    await state.change({ awaited: adding(state.data.awaited, awaited) });
    this.#follow(awaited);
  }

  /** Whether the answer that a session gave at this time has been passed on, or will be. */
  covers(session: string, time: string): boolean {
    const { awaited, relayed } = this.link.state.data;
    return (
      awaited.some(({ to, prompt }) => to.session === session && !this.#queued.has(prompt ?? '')) ||
      relayed.some((last) => last.session === session && Date.parse(last.time) >= Date.parse(time))
    );
  }

  #follow(awaited: Awaited): void {
    if (awaited.since) return this.link.detach(this.#relay(awaited, awaited.since));
    this.#queued.set(awaited.prompt ?? '', awaited);
    const prompt = this.#prompts.records.get(awaited.prompt ?? '');
    if (prompt) this.#promptChanged(prompt);
  }

  #promptChanged({ id, name, state, reason, entered, created }: Prompt): void {
    const awaited = this.#queued.get(id);
    if (!awaited || state === 'queued' || state === 'typing') return;
    this.#queued.delete(id);
    const since = entered ?? created;
    const body = `That did not reach ${name}: ${reason ?? `it was ${state}`}.`;
    this.link.detach(
      state === 'started' || state === 'typed'
        ? this.#note(awaited, { since }).then(() => this.#relay(awaited, since))
        : this.link.chat.say({ body }, awaited.to, awaited.message).then(() => this.#drop(awaited)),
    );
  }

  async #relay(awaited: Awaited, since: string): Promise<void> {
    const { chat, signal, state } = this.link;
    try {
      const found = await this.#find(awaited, since);
      if (found) {
        await this.#pass(awaited, found.name, found.reply);
        const others = state.data.relayed.filter(({ session }) => session !== awaited.to.session);
        await state.change({
          relayed: adding(others, { session: awaited.to.session, time: found.reply.time }),
        });
      }
    } catch (error) {
      signal.throwIfAborted();
      if (awaited.prompt) await chat.say({ body: explain(error) }, awaited.to, awaited.message);
    }
    await this.#drop(awaited);
  }

  async #find(
    { to: { session }, prompt }: Awaited,
    since: string,
  ): Promise<{ name: string; reply: Reply } | null> {
    const { bus, signal } = this.link;
    for (;;) {
      signal.throwIfAborted();
      try {
        const request = { session, since, prompted: prompt !== undefined, waitMs: WAIT_MS };
        const { reply } = await bus.call('sessions.reply', request, PATIENT);
        const now = await bus.call('sessions.find', { session }, PATIENT);
        if (reply) return { name: now.name, reply };
        // Its turn ended with nothing to read. What it says later is for whoever asks then.
        const inTurn = groupOf(now) === 'working' || now.detail?.dialog;
        if (!inTurn && Date.now() - Date.parse(now.since) > WAIT_MS) return null;
      } catch (error) {
        if (!isMusterError(error, 'timeout') && !isMusterError(error, 'unavailable')) throw error;
      }
    }
  }

  async #pass(awaited: Awaited, name: string, { text }: Reply): Promise<void> {
    const parts = split(text);
    for (const [index, body] of parts.slice(0, MAX_PARTS).entries()) {
      if (index < awaited.partsSent) continue;
      const title = parts.length > 1 ? `${name} (${index + 1}/${parts.length})` : name;
      const cut = index === MAX_PARTS - 1 && parts.length > MAX_PARTS;
      const footer = cut ? `For the rest: muster read ${name} --source transcript` : undefined;
      await this.link.chat.say(
        { title, body, footer },
        awaited.to,
        index === 0 ? awaited.message : undefined,
      );
      await this.#note(awaited, { partsSent: index + 1 });
    }
  }

  #note({ message }: Awaited, fields: Partial<Awaited>): Promise<void> {
    const { state } = this.link;
    const awaited = state.data.awaited.map((each) =>
      each.message === message ? { ...each, ...fields } : each,
    );
    return state.change({ awaited });
  }

  #drop({ message }: Awaited): Promise<void> {
    const { state } = this.link;
    return state.change({ awaited: state.data.awaited.filter((each) => each.message !== message) });
  }
}
