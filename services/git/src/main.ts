import { runService, scoped } from '@muster/bus/service';
import type { Input } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { canonical, isWithin } from '@muster/system/paths';
import { Turns } from '@muster/system/turns';
import * as Effect from 'effect/Effect';
import { addWorktree, restoreWorktree, type Undo } from './add.ts';
import { Barrier } from './barrier.ts';
import { Cache, watchBudget } from './cache.ts';
import { exclude } from './exclude.ts';
import { readHoldings } from './holdings.ts';
import type { Known } from './known.ts';
import { push } from './push.ts';
import { assertBase, diff, log, status, summary } from './reader.ts';
import { removeWorktree } from './remove.ts';
import { listWorktrees, locate, mustLocate, type Repository } from './repository.ts';
import { processesStarted } from './run.ts';
import { search } from './search.ts';

/** Longer than a launch can take. After it, a worktree may hold work, and only `git.remove` takes it. */
const UNDO_MS = 120_000;

runService(
  'git',
  Effect.fnUntraced(function* ({ home, emit }) {
    const barrier = yield* scoped(() => new Barrier(home.data('git')));
    const changed = (root: string): void => emit('git.changed', { root });
    const cache = yield* scoped(() => new Cache({ barrier, budget: watchBudget(), changed }));
    const undos = new Map<string, Undo>();
    const turns = new Turns();

    // A checkout that another service keeps may have been written by a sandboxed agent, settings and all.
    const isKept = (path: string): boolean => isWithin(path, canonical(home.path('data')));
    const allowed = (path: string): string => {
      if (!isKept(canonical(path))) return path;
      throw new MusterError('refused', `${path} is one of Muster's own folders, where it runs no git.`);
    };
    const open = (path: string): Repository => mustLocate(allowed(path));
    const openWorktree = (path: string): Repository => {
      const repository = open(path);
      if (repository.root === path && repository.gitDir !== repository.commonDir) return repository;
      throw new MusterError('refused', `${path} is not a linked worktree, so it cannot be cleaned.`);
    };
    const known = async ({ path, base, exact }: Input<'git.summary'>): Promise<Known> => {
      const found = await cache.of(open(path));
      if (exact && base) await assertBase(found, base);
      return found;
    };
    /** Changes to one repository go one at a time, so that two cannot choose the same name. */
    const change = <T>(repository: Repository, job: (repository: Repository) => Promise<T>): Promise<T> =>
      turns.take(repository.commonDir, () => job(repository));

    return {
      handlers: {
        'git.locate': ({ path }) => {
          const found = locate(path);
          return found ? { root: found.root, main: found.main } : null;
        },
        'git.status': async (request) => status(await known(request)),
        'git.summary': async (request) => summary(await known(request), request.base),
        'git.log': async (request) => log(await known(request), request),
        'git.diff': async (request) => diff(await known(request), request),
        'git.search': ({ path, text }) => search(allowed(path), text),
        'git.add': async (request) => {
          const [added, undo] = await change(open(request.path), (at) => addWorktree(at, request));
          undos.set(added.root, undo);
          setTimeout(() => undos.get(added.root) === undo && undos.delete(added.root), UNDO_MS);
          return added;
        },
        'git.undo': async ({ path }) => {
          const undo = undos.get(path);
          if (!undo) throw new MusterError('refused', `${path} is no longer new. Use \`muster clean\`.`);
          undos.delete(path);
          cache.forget(path);
          return change(open(path), undo).then(() => ({}));
        },
        'git.restore': (request) =>
          change(open(request.path), (at) => restoreWorktree(at, request)).then(() => ({})),
        'git.push': (request) => push(open(request.path), request).then(() => ({})),
        'git.exclude': ({ path, pattern }) => exclude(open(path), pattern).then(() => ({})),
        'git.worktrees': async ({ path }) =>
          (await listWorktrees(open(path))).slice(1).filter(({ root }) => !isKept(root)),
        'git.holdings': (request) => readHoldings(openWorktree(request.path), request),
        'git.remove': (request) => {
          cache.forget(request.path);
          return change(openWorktree(request.path), (at) => removeWorktree(at, request));
        },
      },
      state: () => ({ watched: cache.roots, watches: cache.watches, processes: processesStarted() }),
      gauges: () => ({ watches: cache.watches, git_processes_total: processesStarted() }),
    };
  }),
);
