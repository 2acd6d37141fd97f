import { EventEmitter } from 'node:events';
import type { Letter, Mission, Sender } from '@muster/protocol/missions';
import { hasEnded } from '@muster/protocol/states';
import { defineFormat } from '@muster/store/format';
import { isAgent } from '../origin.ts';
import type { Scope } from '../registry.ts';
import { Shelf } from '../shelf.ts';
import { type Draft, Mailbox, openQuestions, resultOf } from './mailbox.ts';

export const CHILD_GUIDE = `Whoever started you expects to hear from you, through Muster's tools or its commands.
- For a decision that is not yours, use mission_ask, or \`muster mission ask "QUESTION"\`. If no reply has come, ask again in the same words.
- When the work is done or cannot be done, use mission_complete, or \`muster mission complete "RESULT"\`. Ending your turn does not tell them.`;

/** The mailboxes. A message is on disk before anyone who waits hears of it. */
export class Missions {
  readonly boxes: Shelf<Mailbox>;
  readonly #changes = new EventEmitter<{ change: [] }>().setMaxListeners(0);
  /** Children that are on their way, and so not stopped though the roster lacks them. */
  readonly #awaited = new Set<string>();
  readonly #sessionChanged = (id: string): void => {
    this.#awaited.delete(id);
    this.#changes.emit('change');
  };

  constructor(private readonly scope: Scope) {
    this.boxes = new Shelf(scope.home.data('workspaces', 'missions'), defineFormat(Mailbox), () => {});
  }

  async load(): Promise<this> {
    await this.boxes.load(this.scope.log);
    this.scope.registry.on('session', this.#sessionChanged);
    return this;
  }

  close(): Promise<void> {
    this.scope.registry.off('session', this.#sessionChanged);
    return this.boxes.settled();
  }

  async open(id: string, sender: Sender): Promise<void> {
    const parent = (isAgent(this.scope.registry, sender) && sender.session) || null;
    this.#awaited.add(id);
    await this.boxes.save({ id, parent, messages: [], fetched: [], heard: 'active' });
  }

  remove(id: string): Promise<void> {
    this.#awaited.delete(id);
    return this.boxes.remove(id);
  }

  /** Those whose workspace is there, oldest first. */
  all(): Mailbox[] {
    return this.scope.registry.list().flatMap(({ id }) => this.boxes.get(id) ?? []);
  }

  describe(box: Mailbox): Mission {
    const { registry } = this.scope;
    const { name, archived, blocker } = registry.find(box.id);
    const agents = registry.sessionsOf(box.id).filter(({ kind }) => kind === 'agent');
    const child = agents.find(({ state }) => !hasEnded(state)) ?? agents[0];
    const stopped =
      archived || (child ? child.state === 'exited' : blocker !== null || !this.#awaited.has(box.id));
    const result = resultOf(box)?.text ?? null;
    const state = result !== null ? 'completed' : stopped ? 'stopped' : 'active';
    const open = archived ? [] : openQuestions(box);
    return { id: box.id, name, parent: box.parent, state, child: child?.state ?? null, open, result };
  }

  async post(box: Mailbox, draft: Draft): Promise<Letter> {
    const letter = { number: box.messages.length + 1, ...draft, time: new Date().toISOString() };
    const heard = draft.kind === 'tell' ? 'active' : box.heard;
    await this.boxes.save({ ...box, heard, messages: [...box.messages, letter] });
    const { number, kind, from } = letter;
    this.scope.emit('mission.message', {
      mission: box.id,
      name: this.describe(box).name,
      number,
      kind,
      from,
    });
    this.#changes.emit('change');
    return letter;
  }

  /** Resolves once `ready` says so, or the time is up. */
  async when(ready: () => unknown, waitMs: number): Promise<void> {
    if (waitMs > 0 && !ready())
      await new Promise<void>((resolve) => {
        const finish = (): void => {
          clearTimeout(timer);
          this.#changes.off('change', look);
          resolve();
        };
        const look = (): void => void (ready() && finish());
        const timer = setTimeout(finish, waitMs);
        this.#changes.on('change', look);
      });
    await this.boxes.settled();
  }
}
