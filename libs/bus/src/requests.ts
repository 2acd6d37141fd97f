import type { ErrorCode } from '@muster/protocol/errors';
import { createInbox, type NatsConnection } from '@nats-io/transport-node';
import { Assembler, decode, sendInParts } from './parts.ts';

export type Reply = { result: unknown } | { error: { code: ErrorCode; message: string } };

/** Only `unheard` is sure to have had no effect. */
export type Outcome = Reply | 'unheard' | 'disconnected' | 'timeout';

const NO_RESPONDERS = 503;

/** Requests over one connection. The client's own `request` cannot take a reply in parts. */
export class Requests {
  private readonly inbox: string;
  private readonly waiting = new Map<string, (outcome: Outcome) => void>();
  private sent = 0;

  constructor(
    private readonly connection: NatsConnection,
    inboxPrefix: string,
  ) {
    this.inbox = createInbox(inboxPrefix);
    const assembler = new Assembler();
    connection.subscribe(`${this.inbox}.*`, {
      callback: (error, message) => {
        const settle = !error && this.waiting.get(message.subject);
        if (!settle) return;
        if (message.headers?.code === NO_RESPONDERS) return settle('unheard');
        const body = assembler.add(message.subject, message);
        if (body) settle(decode(body) as Reply);
      },
    });
    void connection.closed().then(() => this.waiting.forEach((settle) => settle('disconnected')));
  }

  send(subject: string, body: Buffer, timeoutMs: number): Promise<Outcome> {
    if (this.connection.isClosed()) return Promise.resolve('unheard');
    const reply = `${this.inbox}.${++this.sent}`;
    return new Promise((resolve) => {
      const settle = (outcome: Outcome): void => {
        clearTimeout(timer);
        this.waiting.delete(reply);
        resolve(outcome);
      };
      const timer = setTimeout(settle, timeoutMs, 'timeout');
      this.waiting.set(reply, settle);
      sendInParts(this.connection, subject, body, reply);
    });
  }
}
