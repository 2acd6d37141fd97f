import type { Stop } from '@muster/bus/client';
import type { Context } from '@muster/bus/context';
import type { Handler } from '@muster/bus/serve';
import type { drivingOperations } from '@muster/protocol/driving';
import type { Session } from '@muster/protocol/sessions';
import type { Roster } from '../roster.ts';
import { Answers } from './answers.ts';
import { carryOn, continueAfterLimits } from './carry-on.ts';
import type { Parts } from './courier.ts';
import { interrupt, pressKeys } from './keys.ts';
import { Outbox } from './outbox.ts';
import { Prompts } from './prompts.ts';
import { cleanText } from './text.ts';

/** All that types into sessions, as the rest of the service sees it. */
export class Driver {
  readonly handlers: { [N in keyof typeof drivingOperations]: Handler<N> };
  readonly #parts: Parts;
  readonly #outbox: Outbox;
  #stopContinuing: Stop | undefined;

  constructor(context: Context, roster: Roster, wake: Parts['wake']) {
    const parts = (this.#parts = { context, roster, wake, prompts: new Prompts(context) });
    const outbox = (this.#outbox = new Outbox(parts));
    const answers = new Answers(parts, outbox);
    this.handlers = {
      'sessions.send': (request) => outbox.send(request),
      'sessions.prompt': (request) => outbox.follow(request),
      'sessions.continue': (request) => carryOn(parts, outbox, request),
      'sessions.queue': ({ session }) => outbox.list(session),
      'sessions.cancel': ({ prompt }) => outbox.cancel(prompt),
      'sessions.answer': (request) => answers.answer(request),
      'sessions.interrupt': (request) => interrupt(parts, request),
      'sessions.keys': (request) => pressKeys(parts, request),
    };
  }

  async start(): Promise<void> {
    await this.#parts.prompts.load();
    this.#outbox.start();
    this.#stopContinuing = continueAfterLimits(this.#parts, this.#outbox);
  }

  async close(): Promise<void> {
    this.#stopContinuing?.();
    this.#outbox.stop();
    await this.#parts.prompts.close();
  }

  /** Queues a first prompt that cannot go on the command line. The manifest asks for it, so it needs no guards. */
  typeFirst(session: Pick<Session, 'id' | 'name'>, text: string): Promise<void> {
    return this.#outbox.post(session, { text: cleanText(text), unguarded: true }, 'last');
  }

  hasQueued(id: string): boolean {
    return this.#parts.prompts.pending(id).length > 0;
  }
}
