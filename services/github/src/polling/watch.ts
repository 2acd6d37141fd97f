import { isDeepStrictEqual } from 'node:util';
import { Time } from '@muster/protocol/define';
import { Pull, type PullStatus } from '@muster/protocol/github';
import type { Workspace } from '@muster/protocol/workspaces';
import * as z from 'zod';
import { GitHubError } from '../api/client.ts';
import type { Reading, Result, Target } from '../host.ts';
import { type News, newsBetween, toldAfter } from '../news.ts';
import { failuresOf, toPull } from '../pull.ts';
import { dueAt, type Pace } from './pace.ts';

/** What is kept of a workspace's pull request, so that a restart tells no news twice and shows the last state. */
export const Memory = z.object({
  branch: z.string(),
  pull: Pull.nullable(),
  checked: Time.nullable(),
  /** The ids of failed checks that were told of, and of those that someone has seen. */
  told: z.array(z.string()),
  seen: z.array(z.string()),
});
export type Memory = z.infer<typeof Memory>;

/** One workspace's branch, as it is followed. */
export class Watch implements Pace {
  memory: Memory;
  reading?: Reading;
  problem: string | null = null;
  movedAt = -Infinity;
  polledAt = 0;

  constructor(
    public workspace: Workspace,
    readonly target: Target,
    kept?: Memory,
  ) {
    const { branch } = target;
    this.memory = kept?.branch === branch ? kept : { branch, pull: null, checked: null, told: [], seen: [] };
  }

  get pull(): Pull | null {
    return this.memory.pull;
  }

  get pushed(): boolean {
    return this.workspace.pushed !== null;
  }

  get status(): PullStatus {
    const { pull, checked, seen } = this.memory;
    return {
      pull,
      problem: this.problem,
      checked,
      needsYou: failuresOf(pull).some(({ id }) => !seen.includes(id)),
    };
  }

  state(): object {
    const { workspace, target, pull, problem } = this;
    const nextPoll = new Date(Math.max(dueAt(this), target.host.readyAt)).toISOString();
    return {
      workspace: workspace.name,
      branch: target.branch,
      pull: pull?.number,
      ci: pull?.ci,
      problem,
      nextPoll,
    };
  }

  /** Something is about to happen on GitHub, so look now and then often. */
  hurry(): void {
    this.movedAt = Date.now();
    this.polledAt = 0;
  }

  markSeen(): void {
    this.memory = { ...this.memory, seen: failuresOf(this.pull).map(({ id }) => id) };
  }

  /** Takes in a result, and gives what is news. A failure leaves the last state as it was. */
  take(result: Result, now: number): News[] {
    this.problem = result instanceof GitHubError ? result.message : null;
    // When the whole host failed, it stays due, and the host's own back-off sets the pace.
    if (!(result instanceof GitHubError) || result.kind === 'rejected') this.polledAt = now;
    if (result instanceof GitHubError) return [];

    const { pull: before, told } = this.memory;
    const pull = result && toPull(result.summary, result.detail, before);
    const firstLook = this.movedAt === -Infinity && pull?.ci === 'pending';
    if (firstLook || !isDeepStrictEqual(pull, before)) this.movedAt = now;
    this.reading = result ?? undefined;
    this.memory = { ...this.memory, pull, checked: new Date(now).toISOString(), told: toldAfter(pull, told) };
    return newsBetween(before, pull, told);
  }
}
