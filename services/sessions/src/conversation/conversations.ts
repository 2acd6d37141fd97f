import { EventEmitter } from 'node:events';
import type { Stop } from '@muster/bus/client';
import type { Context } from '@muster/bus/context';
import type { Session } from '@muster/protocol/sessions';
import { hasEnded } from '@muster/protocol/states';
import type { SessionRecord } from '../record.ts';
import type { Roster } from '../roster.ts';
import { Follower } from './follower.ts';
import { followStatusLines } from './status-lines.ts';

/** Follows the conversation of every session, and wakes those who wait on one. */
export class Conversations {
  readonly #followers = new Map<string, Follower>();
  /** Emits a session's id when its verdict or its transcript has changed. */
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #stopStatusLines: Stop;

  constructor(
    private readonly context: Context,
    private readonly roster: Roster,
  ) {
    roster.on('session', this.#onSession).on('removed', this.#onRemoved);
    roster.list().forEach(this.#onSession);
    this.#stopStatusLines = followStatusLines(context, roster);
  }

  stop(): void {
    this.roster.off('session', this.#onSession).off('removed', this.#onRemoved);
    this.#stopStatusLines();
    for (const follower of this.#followers.values()) follower.stop();
  }

  /** A record as it is now, or as it was if the session has left the roster. */
  latest(record: SessionRecord): SessionRecord {
    return this.roster.record(record.id) ?? record;
  }

  isRunning(id: string): boolean {
    return !hasEnded(this.roster.status(id)?.state ?? 'exited');
  }

  /** Resolves once the record has all that the agent's files say. */
  async catchUp(id: string): Promise<void> {
    await this.#followers.get(id)?.catchUp();
  }

  /** Looks now and after each change of a session, until something is found. The last look is at the deadline. */
  async when<T>(id: string, look: () => Promise<T | undefined>, deadline: number): Promise<T | undefined> {
    for (;;) {
      let wake = (): void => undefined;
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const timer = setTimeout(wake, deadline - Date.now());
      this.#changes.once(id, wake);
      try {
        const isLast = Date.now() >= deadline;
        const found = await look();
        if (found !== undefined || isLast) return found;
        await woken;
      } finally {
        clearTimeout(timer);
        this.#changes.off(id, wake);
      }
    }
  }

  readonly #onSession = ({ id }: Session): void => {
    const changed = (): void => void this.#changes.emit(id);
    const follower = this.#followers.get(id) ?? new Follower(this.context, this.roster, id, changed);
    this.#followers.set(id, follower);
    follower.update();
    changed();
  };

  readonly #onRemoved = (id: string): void => {
    this.#followers.get(id)?.stop();
    this.#followers.delete(id);
    this.#changes.emit(id);
  };
}
