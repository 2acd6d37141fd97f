/** Makes worktrees. Each step notes how it is undone, so that a failure leaves nothing behind. */
import { existsSync, lstatSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Input, Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { assertBranchName, type Choice, chooseBranch, freeBranch } from './branch.ts';
import { copyIncluded, listIncluded } from './include.ts';
import { type Base, baseOf, localRef, readRefs, type Refs, remoteRef } from './refs.ts';
import { listWorktrees, type Repository, type Worktree } from './repository.ts';
import { ask, attempt, type Env, git } from './run.ts';

export type Undo = () => Promise<void>;

const FETCH_TIMEOUT_MS = 10_000;
/** Leaves room in the 255 bytes of a folder's name. */
const MAX_SUFFIX = 60;

/** A pattern, unlike a name, is no error when the remote has no such branch. */
const refspec = (remote: string, branch: string): string =>
  `+${localRef(branch)}*:${remoteRef(remote, branch)}*`;

/** Brings the base up to date, and the branch if one was named. Gives a warning for each remote that failed. */
async function fetchLatest(
  cwd: string,
  wanted: [remote: string, branch: string][],
  env?: Env,
): Promise<string[]> {
  const warnings: string[] = [];
  for (const remote of new Set(wanted.map(([name]) => name))) {
    const specs = wanted.filter(([name]) => name === remote).map((pair) => refspec(...pair));
    const flags = [
      '--quiet',
      '--no-tags',
      '--no-prune',
      '--no-recurse-submodules',
      '--no-write-fetch-head',
      '--no-auto-gc',
    ];
    const options = { env, timeoutMs: FETCH_TIMEOUT_MS };
    const { ok, complaint } = await attempt(cwd, ['fetch', ...flags, '--', remote, ...specs], options);
    if (!ok)
      warnings.push(
        `Could not fetch from ${remote} (${complaint}), so this starts from what was last fetched.`,
      );
  }
  return warnings;
}

function freeFolder(main: string, branch: string, worktrees: Worktree[]): string {
  const suffix = [...branch.replaceAll('/', '-')].slice(0, MAX_SUFFIX).join('');
  const stem = join(dirname(main), `${basename(main, '.git')}.${suffix}`);
  const taken = (path: string): boolean =>
    lstatSync(path, { throwIfNoEntry: false }) !== undefined || worktrees.some(({ root }) => root === path);
  let folder = stem;
  for (let number = 2; taken(folder); number++) folder = `${stem}-${number}`;
  return folder;
}

/** Deletes a branch only if it is still at `oid`. */
export async function deleteBranch(cwd: string, branch: string, oid: string, env?: Env): Promise<boolean> {
  const { ok } = await attempt(cwd, ['update-ref', '-d', localRef(branch), oid], { env });
  if (ok) await attempt(cwd, ['config', '--remove-section', `branch.${branch}`], { env });
  return ok;
}

/** Checks out `oid` in a new folder: on the chosen branch, or without one detached. */
async function checkOut(
  { main, commonDir }: Repository,
  root: string,
  oid: string,
  choice: Choice | undefined,
  env?: Env,
): Promise<{ undo: Undo; warnings: string[] }> {
  const steps: (() => Promise<unknown>)[] = [];
  const undo: Undo = async () => {
    for (const step of steps.toReversed()) await step();
  };
  const included = listIncluded(main);
  void Promise.allSettled([included]);
  try {
    if (choice && choice.origin !== 'local') {
      await git(commonDir, ['update-ref', '-m', 'muster new', localRef(choice.branch), oid, ''], { env });
      steps.push(() => deleteBranch(commonDir, choice.branch, oid, env));
    }
    if (choice?.origin === 'remote') {
      await git(commonDir, ['config', `branch.${choice.branch}.remote`, choice.remote]);
      await git(commonDir, ['config', `branch.${choice.branch}.merge`, localRef(choice.branch)]);
    }
    steps.push(async () => {
      await attempt(main, ['worktree', 'remove', '--force', '--', root], { env });
      await rm(root, { recursive: true, force: true });
    });
    // `git worktree` takes a branch that starts with a dash for a flag, wherever it stands.
    const named = choice && !choice.branch.startsWith('-');
    await git(main, ['worktree', 'add', '--quiet', '--', root, named ? choice.branch : oid], { env });
    if (choice && !named) await git(root, ['symbolic-ref', 'HEAD', localRef(choice.branch)]);
    const { paths, warnings } = await included;
    await copyIncluded(paths, main, root);
    return { undo, warnings };
  } catch (error) {
    await undo();
    throw error;
  }
}

/** With no base that git knows of, work starts from where the user is. */
async function startOf(
  cwd: string,
  base: Base | undefined,
  wanted: boolean,
): Promise<[oid: string, base: string | null]> {
  if (base?.oid) return [base.oid, base.name];
  if (wanted) {
    throw new MusterError(
      'not-found',
      `There is no branch "${base?.name}" to start from. Name another with --base, or with \`muster project set --base\`.`,
    );
  }
  const head = await ask(cwd, ['rev-parse', '--verify', '--quiet', 'HEAD']);
  if (head) return [head, await ask(cwd, ['symbolic-ref', '--quiet', '--short', 'HEAD'])];
  throw new MusterError('refused', `${cwd} has no commit to start from. Make a first commit.`);
}

function toFetch(refs: Refs, { base, branch, suggested }: Input<'git.add'>): [string, string][] {
  const { remote, name } = baseOf(refs, base) ?? {};
  const named = suggested || refs.oids.has(localRef(branch)) ? [] : refs.remotes;
  const likely = named.filter((each) => ['origin', remote ?? named[0]?.name].includes(each.name));
  return [...(remote && name ? [[remote, name]] : []), ...likely.map((each) => [each.name, branch])] as [
    string,
    string,
  ][];
}

export async function addWorktree(
  repository: Repository,
  request: Input<'git.add'>,
): Promise<[Output<'git.add'>, Undo]> {
  const { main } = repository;
  const { env } = request;
  for (const name of [request.branch, request.base]) if (name) assertBranchName(name);
  const [before, worktrees] = await Promise.all([readRefs(main, env), listWorktrees(repository)]);
  const wanted = toFetch(before, request);
  const warnings = await fetchLatest(main, wanted, env);
  const refs = wanted.length > 0 ? await readRefs(main, env) : before;

  const choice: Choice = request.suggested
    ? { origin: 'new', branch: freeBranch(request.branch, refs) }
    : chooseBranch(request.branch, refs, worktrees);
  const [start, base] = await startOf(repository.root, baseOf(refs, request.base), Boolean(request.base));
  const head = choice.origin === 'new' ? start : choice.oid;
  const root = freeFolder(main, choice.branch, worktrees);
  const { undo, warnings: more } = await checkOut(repository, root, head, choice, env);
  warnings.push(...more);
  const { branch, origin } = choice;
  return [{ root, main, branch, head, base: request.base ?? base, origin, warnings }, undo];
}

export async function restoreWorktree(repository: Repository, request: Input<'git.restore'>): Promise<void> {
  const { main } = repository;
  const { root, branch } = request;
  if (existsSync(root))
    throw new MusterError('refused', `Something else is at ${root} now. Move it away, then try again.`);
  const [refs, worktrees] = await Promise.all([readRefs(main), listWorktrees(repository)]);
  if (worktrees.some((worktree) => worktree.root === root)) {
    throw new MusterError(
      'refused',
      `${root} is gone, but git still lists it. If it was moved, move it back; if not, run \`git worktree prune\`.`,
    );
  }
  const kept =
    request.head && (await ask(main, ['rev-parse', '--verify', '--quiet', `${request.head}^{commit}`]));
  const found = branch === null ? undefined : chooseBranch(branch, refs, worktrees);
  // The remote's copy may be older than what was here.
  const choice: Choice | undefined = found?.origin === 'remote' && kept ? { ...found, oid: kept } : found;
  const oid = choice && choice.origin !== 'new' ? choice.oid : kept;
  await checkOut(
    repository,
    root,
    oid ?? (await startOf(main, baseOf(refs, request.base), false))[0],
    choice,
  );
}
