import { isDeepStrictEqual } from 'node:util';
import type { Context } from '@muster/bus/context';
import { ViewPublisher } from '@muster/bus/views';
import type { Workspace } from '@muster/protocol/workspaces';
import { defineFormat } from '@muster/store/format';
import { Records } from '@muster/store/records';
import { Turns } from '@muster/system/turns';
import type { Host } from '../host.ts';
import type { Hosts } from '../hosts.ts';
import { dueAt, roundOf } from './pace.ts';
import { Memory, Watch } from './watch.ts';

/** Changes that come together, as at the start, are polled together. */
const GATHER_MS = 200;

/** Follows the pull request of each open workspace. One timer serves them all, and none runs without them. */
export class Poller {
  private readonly watches = new Map<string, Watch>();
  private readonly store: Records<Memory>;
  private readonly rounds = new Map<Host, Promise<unknown>>();
  private readonly turns = new Turns();
  private kept = new Map<string, Memory>();
  private view?: ViewPublisher<'pulls'>;
  private timer?: NodeJS.Timeout;
  private standing?: boolean;

  constructor(
    private readonly context: Context,
    private readonly hosts: Hosts,
  ) {
    this.store = new Records(context.home.data('github', 'pulls'), defineFormat(Memory));
  }

  async start(workspaces: Workspace[]): Promise<void> {
    const { bus, log } = this.context;
    this.kept = await this.store.load(log);
    for (const id of this.kept.keys()) if (!workspaces.some((each) => each.id === id)) await this.follow(id);
    for (const workspace of workspaces) await this.follow(workspace.id, workspace);
    this.view = new ViewPublisher(
      bus,
      'pulls',
      this.all().map((watch) => [watch.workspace.id, watch.status]),
    );
    this.schedule();
  }

  async stop(): Promise<void> {
    this.view?.stop();
    this.view = undefined;
    clearTimeout(this.timer);
    await this.store.settled();
  }

  all(): Watch[] {
    return [...this.watches.values()];
  }

  watchOf(id: string): Watch | undefined {
    return this.watches.get(id);
  }

  /** Takes in a workspace as it is now, or its removal. Gives its watch, or in words why it has none. */
  follow(id: string, workspace?: Workspace): Promise<Watch | string> {
    return this.turns.take(id, async () => {
      const watch = workspace ? await this.watchFor(workspace) : 'It was removed.';
      if (typeof watch === 'object') {
        this.watches.set(id, watch);
        this.publish(watch);
      } else if (this.watches.delete(id)) this.view?.delete(id);
      if (!workspace && this.kept.delete(id)) await this.store.remove(id);
      this.schedule();
      return watch;
    });
  }

  private async watchFor(workspace: Workspace): Promise<Watch | string> {
    const { id, archived, cleaned, branch, base, pushed } = workspace;
    if (archived || cleaned) return 'It is put away. Reopen it first.';
    const target = await this.hosts.targetOf(workspace);
    if (typeof target === 'string') return target;
    if (branch === base) return `It is on ${base} itself. Start work with \`muster new\`.`;
    const watch = this.watches.get(id);
    if (!watch || !isDeepStrictEqual(watch.target, target))
      return new Watch(workspace, target, this.kept.get(id));
    if (pushed !== watch.workspace.pushed) watch.hurry();
    watch.workspace = workspace;
    return watch;
  }

  /** Reads branches of one host now. Rounds take turns, so that an older answer never follows a newer one. */
  read(host: Host, watches: Watch[], { reuse = false } = {}): Promise<void> {
    const round = Promise.resolve(this.rounds.get(host)).then(async () => {
      const targets = watches.map(({ target }) => target);
      const results = await host.read(targets, reuse ? watches.map(({ reading }) => reading) : []);
      watches.forEach((watch, index) => {
        const { id, name } = watch.workspace;
        for (const { type, body } of watch.take(results[index] ?? null, Date.now())) {
          if (this.watches.get(id) === watch) this.context.emit(type, { workspace: id, name, ...body });
        }
        this.publish(watch);
      });
    });
    const ended = Promise.allSettled([round]).then(() => {
      if (this.rounds.get(host) === ended) this.rounds.delete(host);
      this.schedule();
    });
    this.rounds.set(host, ended);
    return round;
  }

  publish(watch: Watch): void {
    const { workspace, memory, status } = watch;
    if (this.watches.get(workspace.id) !== watch) return;
    this.view?.set(workspace.id, status);
    // The time of the last look is not worth a write of its own.
    if (isDeepStrictEqual({ ...this.kept.get(workspace.id), checked: memory.checked }, memory)) return;
    this.kept.set(workspace.id, memory);
    this.store.save(workspace.id, memory).catch((error: unknown) => this.context.bus.report(error));
  }

  schedule(): void {
    clearTimeout(this.timer);
    if (!this.view) return;
    this.declareStanding();
    const idle = this.all().filter(({ target }) => !this.rounds.has(target.host));
    const next = Math.min(...idle.map((watch) => Math.max(dueAt(watch), watch.target.host.readyAt)));
    if (next < Infinity) this.timer = setTimeout(() => this.poll(), Math.max(next - Date.now(), GATHER_MS));
  }

  private poll(): void {
    const now = Date.now();
    for (const host of this.hosts.all()) {
      if (host.readyAt > now || this.rounds.has(host)) continue;
      const watches = this.all().filter(({ target }) => target.host === host);
      const round = roundOf(watches, now);
      if (round.length > 0) void this.read(host, round, { reuse: true });
    }
    this.schedule();
  }

  private declareStanding(): void {
    const standing = this.watches.size > 0;
    if (standing === this.standing) return;
    this.standing = standing;
    const { bus } = this.context;
    bus
      .call('supervisor.standing', { service: 'github', standing }, { repeatable: true })
      .catch((error: unknown) => {
        this.standing = undefined;
        bus.report(error);
      });
  }
}
