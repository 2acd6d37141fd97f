/** Which branch a new worktree gets, decided from the branches that there are. */
import { MusterError } from '@muster/protocol/errors';
import { localRef, type Refs, remoteRef } from './refs.ts';
import type { Worktree } from './repository.ts';

export type Choice =
  | { origin: 'new'; branch: string }
  | { origin: 'local'; branch: string; oid: string }
  | { origin: 'remote'; branch: string; oid: string; remote: string };

/** The rules of git-check-ref-format(1). */
const MALFORMED = /[\0-\x20\x7f~^:?*[\\]|\.\.|@\{|\/\/|(^|\/)\.|\.lock(\/|$)|^\/|[/.]$|^(@|HEAD)$/;

export function assertBranchName(name: string): void {
  if (!MALFORMED.test(name)) return;
  throw new MusterError(
    'usage',
    `Git does not allow "${name}" as a branch. Leave out spaces, "..", and any of ~ ^ : ? * [ \\.`,
  );
}

function branchNames({ oids, remotes }: Refs): string[] {
  const prefixes = [localRef(''), ...remotes.map(({ name }) => remoteRef(name, ''))];
  return [...oids.keys()].flatMap((ref) =>
    prefixes.filter((prefix) => ref.startsWith(prefix)).map((prefix) => ref.slice(prefix.length)),
  );
}

/** Branches are files, so `a` rules out `a/b`, and on some disks `A`. */
function clashOf(name: string, others: string[]): string | undefined {
  const own = `${name.toLowerCase()}/`;
  return others.find(
    (other) => own.startsWith(`${other.toLowerCase()}/`) || other.toLowerCase().startsWith(own),
  );
}

export function freeBranch(suggestion: string, refs: Refs): string {
  const taken = branchNames(refs);
  const folderIsBranch = taken.some((other) =>
    suggestion.toLowerCase().startsWith(`${other.toLowerCase()}/`),
  );
  const stem = folderIsBranch ? suggestion.replaceAll('/', '-') : suggestion;
  let name = stem;
  for (let number = 2; clashOf(name, taken); number++) name = `${stem}-${number}`;
  return name;
}

export function chooseBranch(branch: string, refs: Refs, worktrees: Worktree[]): Choice {
  const holder = worktrees.find((worktree) => worktree.branch === branch);
  if (holder) {
    throw new MusterError(
      'refused',
      `${branch} is checked out in ${holder.root}. Use \`muster workspace open\` on that folder, or choose another --branch.`,
    );
  }
  const local = refs.oids.get(localRef(branch));
  if (local) return { origin: 'local', branch, oid: local };

  const remotes = refs.remotes.map(({ name }) => name);
  const prefix = remotes.find((name) => branch.startsWith(`${name}/`));
  if (prefix)
    throw new MusterError('usage', `${branch} starts with a remote's name. Leave out "${prefix}/".`);
  for (const remote of ['origin', ...remotes]) {
    const oid = refs.oids.get(remoteRef(remote, branch));
    if (oid) return { origin: 'remote', branch, oid, remote };
  }

  const clash = clashOf(branch, branchNames(refs));
  if (clash)
    throw new MusterError('refused', `${branch} clashes with the branch ${clash}. Choose another --branch.`);
  return { origin: 'new', branch };
}
