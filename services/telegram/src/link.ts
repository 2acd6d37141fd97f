import type { Context } from '@muster/bus/context';
import type { Telegram } from './api.ts';
import type { Chat } from './chat.ts';
import type { Health } from './health.ts';
import type { Replies } from './replies.ts';
import type { State } from './state.ts';

/** One bot in use, until `signal` ends it. */
export interface Link extends Pick<Context, 'bus' | 'log'> {
  state: State;
  telegram: Telegram;
  health: Health;
  signal: AbortSignal;
  /** Lets work go on behind the poll, and logs its failure. */
  detach(work: Promise<unknown>): void;
}

/** A link with a user at its other end. */
export interface Paired extends Link {
  chat: Chat;
}

/** What the handlers of the user's messages and buttons are given. */
export interface Desk extends Paired {
  replies: Replies;
  /** The cards whose answer is on its way from here. */
  answering: Set<number>;
  /** Looks again at which of a session's dialogs are still open. */
  settle(session: string): void;
}

/** For calls that change nothing, or that may be made twice. They outlast a restart of the service that they go to. */
export const PATIENT = { repeatable: true, timeoutMs: 60_000 };
