/** A task's work is read from its two commits in the user's repository, never from its worktree. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Output } from '@muster/protocol/catalog';
import { messageOf, MusterError } from '@muster/protocol/errors';
import type { FileDiff } from '@muster/protocol/git';
import type { TaskDetail, Work } from '@muster/protocol/tasks';
import { printable } from '@muster/protocol/text';
import type { Origin } from '../job.ts';
import { backUp } from './backup.ts';
import { attempt, createGitDir, git, NO_SETTINGS } from './git.ts';
import { sensitiveFiles } from './sensitive.ts';

const MAX_PATCH = 8 << 20;
const DIFF = [
  '-c',
  'core.quotePath=false',
  'diff-tree',
  '-r',
  '--no-ext-diff',
  '--no-textconv',
  '--no-renames',
];
const KINDS: Record<string, FileDiff['kind']> = { A: 'added', D: 'deleted' };
const PROGRAMS = String.raw`^(core\.(hookspath|fsmonitor)|(filter|diff|merge|alias|include|includeif)\.)`;

export async function describeChanges(
  { gitDir, base }: Origin,
  commit: string,
  root: string,
): Promise<Pick<TaskDetail, 'files' | 'sensitiveFiles'>> {
  const [raw, counts, settings] = await Promise.all([
    git(gitDir, [...DIFF, '--raw', '-z', base, commit]),
    git(gitDir, [...DIFF, '--numstat', '-z', base, commit]),
    attempt(gitDir, ['config', '--get-regexp', PROGRAMS]),
  ]);
  const sizes = counts.split('\0');
  const changes = Array.from(
    raw.matchAll(/:\d+ (\d+) \w+ \w+ (\w)\0([^\0]+)\0/g),
    ([, mode = '', kind = '', path = ''], index) => {
      const [added, removed] = sizes[index]?.split('\t') ?? [];
      const size = { added: Number(added) || 0, removed: Number(removed) || 0, binary: added === '-' };
      return { mode, path, file: { path, from: null, kind: KINDS[kind] ?? 'modified', ...size } };
    },
  );
  const configured = settings.stdout.replaceAll(`${root}/`, '').match(/(?<=^\S+ ).*/gm) ?? [];
  return { files: changes.map(({ file }) => file), sensitiveFiles: sensitiveFiles(changes, configured) };
}

export async function readPatch({ gitDir, base }: Origin, commit: string): Promise<Output<'tasks.diff'>> {
  const args = [...DIFF, '--patch', '--binary', base, commit];
  const { ok, stdout, cut, complaint } = await attempt(gitDir, args, { maxLength: MAX_PATCH });
  if (!ok && !cut) throw new MusterError('failed', `The work cannot be read from ${gitDir}: ${complaint}.`);
  return { patch: stdout, truncated: cut };
}

/**
 * Changes the files of a checkout, and neither its index nor its branch. Git runs on an empty git folder,
 * so whichever filter a new `.gitattributes` picks is not defined.
 */
export async function applyChanges(origin: Origin, commit: string, root: string): Promise<void> {
  const { gitDir, base } = origin;
  const folder = await mkdtemp(join(tmpdir(), 'muster-apply-'));
  const [patch, copies] = [join(folder, 'patch'), join(folder, 'copies')];
  let holdsOnlyCopies = false;
  try {
    const [endings, { files }] = await Promise.all([
      attempt(root, ['config', 'core.autocrlf']),
      describeChanges(origin, commit, root),
      git(gitDir, [...DIFF, '--patch', '--binary', `--output=${patch}`, base, commit]),
      createGitDir(folder, base),
    ]);
    const args = ['-c', `core.autocrlf=${endings.stdout.trim() || 'false'}`, 'apply', '--whitespace=nowarn'];
    const options = { add: { ...NO_SETTINGS, GIT_DIR: folder, GIT_WORK_TREE: root } };
    const misfit = (complaint: string): MusterError =>
      new MusterError(
        'refused',
        `The work no longer fits ${root} (${complaint}), so nothing was changed. Undo your own change there, or take what you need from \`muster task diff\`.`,
      );
    const checked = await attempt(root, [...args, '--check', patch], options);
    if (!checked.ok) throw misfit(checked.complaint);

    const undo = backUp(root, files, copies);
    const { ok, complaint } = await attempt(root, [...args, patch], options);
    if (ok) return;
    try {
      undo();
    } catch (error) {
      holdsOnlyCopies = true;
      throw new MusterError(
        'failed',
        `Only a part was applied (${complaint}), and it cannot be undone: ${printable(messageOf(error))}. Copy your files back from ${copies}.`,
      );
    }
    throw misfit(complaint);
  } finally {
    if (!holdsOnlyCopies) await rm(folder, { recursive: true, force: true });
  }
}

/**
 * Whether the checkout's branch has the work: merged, picked, or with each of its files as the task left it.
 * Checking the work out, on its own branch or on none, is only looking at it. Files that the task only took back
 * to their last commit prove nothing, since the branch had them so all along.
 */
export async function isInHead({ base }: Origin, { commit, branch }: Work, root: string): Promise<boolean> {
  const [head, picks, own, apart, fresh] = await Promise.all([
    attempt(root, ['symbolic-ref', 'HEAD']),
    attempt(root, ['cherry', 'HEAD', commit, base]),
    attempt(root, [...DIFF, '--name-only', '-z', base, commit]),
    attempt(root, [...DIFF, '--name-only', '-z', 'HEAD', commit]),
    attempt(root, [...DIFF, '--name-only', '-z', '--merge-base', 'HEAD', commit]),
  ]);
  if (!head.ok || head.stdout === `refs/heads/${branch}\n` || !picks.ok || !own.ok || !apart.ok) return false;
  const touches = ({ stdout }: { stdout: string }): boolean => {
    const paths = new Set(stdout.split('\0').filter(Boolean));
    return own.stdout.split('\0').some((path) => paths.has(path));
  };
  return !picks.stdout.includes('+') || (touches(fresh) && !touches(apart));
}

/** Deletes a task's branch, unless someone has checked it out or added to it. */
export async function dropBranch({ gitDir }: Origin, branch: string, commit: string): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  const { ok, stdout } = await attempt(gitDir, [
    'for-each-ref',
    '--format=%(objectname)%(worktreepath)',
    ref,
  ]);
  if (ok && !stdout) return true;
  return stdout === `${commit}\n` && (await attempt(gitDir, ['update-ref', '-d', ref, commit])).ok;
}
