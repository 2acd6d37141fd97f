import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Input, Output } from '@muster/protocol/catalog';
import { messageOf, MusterError } from '@muster/protocol/errors';
import type { Holdings } from '@muster/protocol/git';
import { isHosted } from '@muster/protocol/hosted';
import { newId } from '@muster/protocol/ids';
import { READ } from '@muster/protocol/patience';
import type { CleanPlan } from '@muster/protocol/workspaces';
import { canonical, isWithin } from '@muster/system/paths';
import * as Effect from 'effect/Effect';
import { WRITE } from '../measure.ts';
import { firstFree, nameFrom } from '../naming.ts';
import { adopt, place } from '../projects.ts';
import { newRecord, NO_GIT, type WorkspaceRecord } from '../records.ts';
import type { Scope } from '../registry.ts';
import { decide, type Occupant, type PullAnswer } from './decide.ts';
import { Editors } from './editors.ts';
import { findOccupants } from './occupants.ts';

const AT_ONCE = 4;
/** The longest that `sessions.kill-grace` can be, and some more. */
const KILL = { timeoutMs: 80_000, repeatable: true };

interface Target {
  path: string;
  base: string | null;
  named: boolean;
  env: Record<string, string> | undefined;
}

interface Findings {
  plan: CleanPlan;
  holdings: Holdings;
  merged: string | undefined;
}

/** Gathers the facts about worktrees, and removes those that `decide` lets go. */
export class Cleaner {
  readonly editors = new Editors();

  constructor(private readonly scope: Scope) {}

  async survey({ workspace, env }: Input<'workspaces.survey'>): Promise<CleanPlan[]> {
    const paths = workspace === undefined ? await this.everyWorktree() : [await this.worktreeOf(workspace)];
    const occupantsOf = await findOccupants(this.scope.bus);
    const plan = async (path: string): Promise<CleanPlan> => {
      const named = workspace !== undefined;
      if (!existsSync(path))
        return this.unreadable(
          path,
          'Its folder is gone. `git worktree prune` and `muster workspace remove` forget it.',
        );
      try {
        return (await this.examine(await this.target(path, named, env), occupantsOf(path))).plan;
      } catch (error) {
        return this.unreadable(path, messageOf(error));
      }
    };
    return Effect.runPromise(
      Effect.forEach(paths, (path) => Effect.promise(() => plan(path)), { concurrency: AT_ONCE }),
    );
  }

  async clean({ path, seal, named, env }: Input<'workspaces.clean'>): Promise<Output<'workspaces.clean'>> {
    const { bus } = this.scope;
    const target = await this.target(path, named, env);
    const { plan, holdings, merged } = await this.examine(target, (await findOccupants(bus))(path));
    if (plan.verdict !== 'ready') throw new MusterError('refused', plan.reasons.join(' '));
    if (plan.seal !== seal)
      throw new MusterError('refused', 'It changed since it was checked. Run `muster clean` again.');

    await Promise.all(plan.end.map(({ id }) => bus.call('sessions.kill', { session: id }, KILL)));
    const record = await this.recordOf(path);
    const removed = await bus.call(
      'git.remove',
      { path, base: target.base, merged, seen: holdings, env },
      WRITE,
    );
    if (record) await this.markCleaned(record, holdings);
    return removed;
  }

  private workspaceAt(path: string): WorkspaceRecord | undefined {
    return [this.scope.registry.at(path)].find((record) => !record?.cleaned);
  }

  private async everyWorktree(): Promise<string[]> {
    const { bus, registry } = this.scope;
    const lists = registry.projects.all().map(async ({ path }) => {
      const isRepository = (await bus.call('git.locate', { path }, READ))?.main === path;
      return isRepository ? bus.call('git.worktrees', { path }, READ) : [];
    });
    return (await Promise.all(lists)).flat().map(({ root }) => root);
  }

  /** A folder need not be a workspace to be cleaned. */
  private async worktreeOf(reference: string): Promise<string> {
    const { bus, registry } = this.scope;
    const checkout = reference.startsWith('/') && (await bus.call('git.locate', { path: reference }, READ));
    if (checkout && checkout.root !== checkout.main) return checkout.root;
    const { name, path, kind, cleaned } = registry.find(reference);
    if (cleaned)
      throw new MusterError(
        'not-found',
        `${name} is already cleaned. \`muster workspace remove\` forgets it.`,
      );
    if (kind === 'worktree') return path;
    throw new MusterError(
      'refused',
      `${name} is not a linked worktree. \`muster workspace archive\` puts it away.`,
    );
  }

  private async target(path: string, named: boolean, env: Target['env']): Promise<Target> {
    const record = this.workspaceAt(path);
    const base = record ? this.scope.registry.baseOf(record) : (await place(this.scope, path)).project.base;
    return { path, base, named, env };
  }

  private async askGithub({ path, base, env }: Target): Promise<PullAnswer> {
    const { bus } = this.scope;
    const { remote } = await bus.call('git.summary', { path, base }, READ);
    if (!isHosted({ archived: false, remote })) return { pull: null, problem: null };
    return bus.call('github.pull', { path, env }, READ);
  }

  private async examine(target: Target, occupants: Occupant[]): Promise<Findings> {
    const { path, base, named } = target;
    const answer = await this.askGithub(target);
    const merged = answer.pull?.state === 'merged' && !answer.problem ? answer.pull.headOid : undefined;
    const holdings = await this.scope.bus.call('git.holdings', { path, base, merged }, READ);
    const decision = decide({ ...answer, named, holdings, occupants, unsaved: this.editors.unsavedIn(path) });
    const going = {
      branch: holdings.branch,
      trash: holdings.ignored,
      delete: holdings.buildOutput,
      end: occupants.map(({ id, name }) => ({ id, name })).sort((a, b) => a.id.localeCompare(b.id)),
    };
    const seal = hash('sha256', JSON.stringify([path, holdings.head, going]));
    return { plan: { path, name: this.nameOf(path), ...decision, ...going, seal }, holdings, merged };
  }

  private nameOf(path: string): string {
    return this.workspaceAt(path)?.name ?? nameFrom(path);
  }

  private unreadable(path: string, reason: string): CleanPlan {
    const nothing = { branch: null, trash: [], delete: [], end: [], seal: '' };
    return { path, name: this.nameOf(path), verdict: 'unfinished', reasons: [reason], ...nothing };
  }

  /** A worktree that was never opened needs a record too, if a session may want it back. */
  private async recordOf(path: string): Promise<WorkspaceRecord | undefined> {
    const { registry } = this.scope;
    const known = this.workspaceAt(path);
    await registry.caughtUp();
    if (known || !registry.allSessions().some(({ cwd }) => isWithin(canonical(cwd), path))) return known;
    const project = await adopt(this.scope, (await place(this.scope, path)).project);
    const name = firstFree(nameFrom(path), registry.workspaces.all());
    return newRecord({ id: newId(), name, project: project.id, path, kind: 'worktree' });
  }

  private async markCleaned(before: WorkspaceRecord, { branch, head, base }: Holdings): Promise<void> {
    const { registry } = this.scope;
    const record = await registry.workspaces.save({
      ...(registry.workspaces.get(before.id) ?? before),
      archived: true,
      cleaned: true,
      ports: null,
      git: { ...NO_GIT, branch, head, base },
    });
    registry.announce('cleaned', record);
  }
}
