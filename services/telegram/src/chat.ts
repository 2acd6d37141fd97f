/** Writes to the paired user: in order, at Telegram's pace, and through outages. */
import { setTimeout as sleep } from 'node:timers/promises';
import { shorten } from '@muster/protocol/text';
import { GrammyError } from 'grammy/web';
import { backOff, explain, isTransient } from './api.ts';
import type { Link } from './link.ts';
import { adding, type Card, type OpenCard, type Subject } from './state.ts';
import { html, type Text } from './text.ts';

/** Telegram takes about one message a second in a chat. */
const PACE_MS = 1000;
/** How long one message is tried for. Telegram keeps the user's own as long. */
const GIVE_UP_MS = 24 * 3_600_000;
const MAX_LABEL = 60;

/** A preview would have Telegram fetch any address that an agent wrote. */
const STYLE = { parse_mode: 'HTML', link_preview_options: { is_disabled: true } } as const;

export class Chat {
  /** Each writer waits for its own message, so the line is no longer than there are writers. */
  #line: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly link: Link,
    private readonly id: number,
  ) {}

  async say(text: Text, about?: Subject, replyTo?: number): Promise<void> {
    await this.post({ text, buttons: [], about }, replyTo);
  }

  async post(card: Card, replyTo?: number): Promise<void> {
    const { state, telegram } = this.link;
    const rows = card.buttons.map(({ label }, index) => [
      { text: shorten(label, MAX_LABEL).toWellFormed(), callback_data: String(index) },
    ]);
    const { message_id: message } = await this.#inTurn(() =>
      telegram.api.sendMessage(this.id, html(card.text), {
        ...STYLE,
        ...(rows.length > 0 && { reply_markup: { inline_keyboard: rows } }),
        ...(replyTo && { reply_parameters: { message_id: replyTo, allow_sending_without_reply: true } }),
      }),
    );
    const { cards, subjects } = state.data;
    await state.change({
      cards: rows.length > 0 ? adding(cards, { ...card, message }) : cards,
      subjects: card.about
        ? adding(subjects, { ...card.about, message, asked: card.dialog?.takesText })
        : subjects,
    });
  }

  /** Takes a card's buttons away, and says how it ended. */
  async close({ message, text }: OpenCard, footer: string): Promise<void> {
    const { state, telegram } = this.link;
    if (!state.data.cards.some((card) => card.message === message)) return;
    await state.change({ cards: state.data.cards.filter((card) => card.message !== message) });
    await this.#inTurn(() =>
      telegram.api
        .editMessageText(this.id, message, html({ ...text, footer }), STYLE)
        .catch((error: unknown) => {
          // The user has deleted it.
          if (!(error instanceof GrammyError && error.error_code === 400)) throw error;
        }),
    );
  }

  #inTurn<T>(write: () => Promise<T>): Promise<T> {
    const written = this.#line.then(() => this.#persist(write));
    this.#line = Promise.allSettled([written]).then(() => sleep(PACE_MS));
    return written;
  }

  async #persist<T>(write: () => Promise<T>): Promise<T> {
    const { health, signal } = this.link;
    const deadline = Date.now() + GIVE_UP_MS;
    for (let failures = 1; ; failures++) {
      try {
        const result = await write();
        health.set('writing', null);
        return result;
      } catch (error) {
        signal.throwIfAborted();
        health.set('writing', explain(error));
        if (!isTransient(error) || Date.now() > deadline) throw error;
        await backOff(error, failures, signal);
      }
    }
  }
}
