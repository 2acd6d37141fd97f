/**
 * Commits a worktree that cannot be trusted. Git reads it inside the sandbox, with a throwaway git folder, and
 * only a pack comes out, which the user's repository checks as it would a stranger's push.
 */
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { isErrno, MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';
import type { Origin } from '../job.ts';
import { branchOf, type Places } from '../places.ts';
import { AUTHOR, createGitDir, git, NO_SETTINGS } from '../repository/git.ts';
import { borrowedStores } from '../repository/worktree.ts';
import type { Sandbox } from './sandbox.ts';

const MAX_PACK_BYTES = 512 << 20;
const TIMEOUT_MS = 10 * 60_000;

/** Git would record a nested repository as a pointer and lose its files, so a task's become plain folders. */
const FLATTEN = 'find . -mindepth 2 -name .git -prune -exec rm -rf {} +';
/** One that came later is the user's. */
const REFUSE_NESTED = `[ -z "$(find . -mindepth 2 -name .git -prune)" ] || { echo 'it holds another repository' >&2; exit 1; }`;

/**
 * `add` would store again each file that is as new as the index, which is all of them. The refresh compares those
 * without storing them. As nothing changes the files any more, the index can then be dated ahead.
 */
const COMMIT = String.raw`
git update-index -q --refresh --force-write-index
touch -t 209901010000 "$GIT_DIR/index"
git -c core.safecrlf=false add --all
tree=$(git write-tree)
[ "$tree" != "$(git rev-parse 'HEAD^{tree}')" ] || exit 0
commit=$(git commit-tree -p HEAD -m "$MESSAGE" "$tree")
printf '%s\n^HEAD\n' "$commit" | git pack-objects --revs --stdout -q >"$GIT_DIR/work.pack"
echo "$commit"`;

interface Request {
  id: string;
  origin: Origin;
  places: Places;
  /** The commit that the task's branch has, if this is not its first. */
  previous?: string;
}

/** The new commit on the task's branch, or null if the worktree has nothing new. */
export async function commitWork(
  sandbox: Sandbox,
  { id, origin, places, previous }: Request,
): Promise<string | null> {
  const parent = previous ?? origin.base;
  await rm(places.commit, { recursive: true, force: true });
  await createGitDir(places.commit, parent, join(places.git, 'objects'));
  // The task could not write these. With the index, only the files that changed are read.
  for (const name of ['index', 'info', 'shallow'])
    await cp(join(places.git, name), join(places.commit, name), {
      recursive: true,
      preserveTimestamps: true,
    }).catch(unlessMissing);

  const env = {
    ...NO_SETTINGS,
    ...AUTHOR,
    HOME: places.commit,
    GIT_DIR: places.commit,
    GIT_WORK_TREE: places.tree,
    MESSAGE: previous
      ? `Keep later edits in the worktree of task ${id}`
      : `Keep the work of task ${id}, not reviewed`,
  };
  const script = `${previous ? REFUSE_NESTED : FLATTEN}${COMMIT}`;
  const writable = previous ? [places.commit] : [places.commit, places.tree];
  const { child, ended, kill } = await sandbox.start(['sh', '-ec', script], env, { writable, hosts: [] });
  // A pipe named `.gitignore` would hold git for ever.
  const timer = setTimeout(kill, TIMEOUT_MS);
  const [printed, { code, complaint }] = await Promise.all([text(child.stdout), ended]);
  clearTimeout(timer);
  if (code !== 0)
    throw new MusterError('failed', printable(complaint.split('\n').at(-1) || 'git was stopped'));
  const commit = /^[0-9a-f]{40,64}$/m.exec(printed)?.[0];
  if (!commit) return null;

  const inputFile = join(places.commit, 'work.pack');
  await git(origin.gitDir, ['index-pack', '--strict', '--stdin', `--max-input-size=${MAX_PACK_BYTES}`], {
    inputFile,
  });
  await git(origin.gitDir, [
    'update-ref',
    `refs/heads/${branchOf(id)}`,
    commit,
    ...(previous ? [previous] : []),
  ]);
  // A worktree that does not borrow the repository's objects needs its own copy, for the next commit.
  if (borrowedStores(origin).length === 0)
    await git(places.work, ['index-pack', '--stdin'], {
      inputFile,
      add: { ...NO_SETTINGS, GIT_DIR: places.git },
    });
  return commit;
}

function unlessMissing(error: unknown): void {
  if (!isErrno(error, 'ENOENT')) throw error;
}
