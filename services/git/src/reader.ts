/** The questions that can be asked of a checkout. Each is answered by git once, until the checkout changes. */
import type { Input, Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import type { Commit, GitStatus, GitSummary } from '@muster/protocol/git';
import { readDiff } from './diff.ts';
import type { Known } from './known.ts';
import { baseOf, livingBase, pushRemote, readRefs, type Refs, remoteRef } from './refs.ts';
import { ask, entries, git } from './run.ts';

const MAX_LISTED_FILES = 10_000;

type BaseName = string | null | undefined;

const refsOf = (known: Known): Promise<Refs> => known.recall('refs', () => readRefs(known.repository.root));

export async function assertBase(known: Known, base: string): Promise<void> {
  if (baseOf(await refsOf(known), base)?.oid) return;
  throw new MusterError('not-found', `There is no branch "${base}". \`git branch --all\` lists them.`);
}

/** Where the branch left its base: the latest commit that it shares with the remote's copy or the local one. */
function forkPoint(known: Known, wanted: BaseName): Promise<string | null> {
  return known.recall(`fork ${wanted}`, async () => {
    const [{ head, branch }, refs] = await Promise.all([known.status, refsOf(known)]);
    const base = livingBase(refs, wanted);
    if (!head || !base?.oid) return head;
    const tips = branch === base.name ? [base.oid] : base.tips;
    return tips.includes(head) ? head : ask(known.repository.root, ['merge-base', head, ...tips]);
  });
}

export async function status(known: Known): Promise<GitStatus> {
  const { branch, head, upstream, files } = await known.status;
  return { branch, head, upstream, files: files.slice(0, MAX_LISTED_FILES), total: files.length };
}

export function diff(
  known: Known,
  { base, uncommitted, patch }: Omit<Input<'git.diff'>, 'path'>,
): Promise<Output<'git.diff'>> {
  const read = async (): Promise<Output<'git.diff'>> => {
    const current = await known.status;
    const from = uncommitted ? current.head : await forkPoint(known, base);
    if (from === current.head && current.files.length === 0)
      return { from, files: [], patch: patch ? '' : null, truncated: false };
    return readDiff(known.repository, current, from, patch);
  };
  return known.recall(`diff ${uncommitted} ${patch} ${base}`, read, (answer) => answer.patch?.length ?? 0);
}

export function log(known: Known, { base, count, all }: Input<'git.log'>): Promise<Commit[]> {
  return known.recall(`log ${count} ${all} ${base}`, async () => {
    const { head } = await known.status;
    const from = all ? null : await forkPoint(known, base);
    if (!head || head === from) return [];
    const flags = ['-z', '--no-show-signature', '--format=%H%n%an%n%at%n%s%n%b', `--max-count=${count}`];
    const output = await git(known.repository.root, [
      'log',
      ...flags,
      from ? `${from}..${head}` : head,
      '--',
    ]);
    return entries(output).map((entry) => {
      const [oid = '', author = '', seconds, subject = '', ...body] = entry.split('\n');
      const time = new Date(Number(seconds) * 1000).toISOString();
      return { oid, author, time, subject, body: body.join('\n').trim() };
    });
  });
}

export function summary(known: Known, base: BaseName): Promise<GitSummary> {
  return known.recall(`summary ${base}`, async () => {
    const [{ branch, head, files: changes }, refs, { from, files }] = await Promise.all([
      known.status,
      refsOf(known),
      diff(known, { base, uncommitted: false, patch: false }),
    ]);
    const range = from ? `${from}..${head}` : String(head);
    const commits =
      from === head ? 0 : Number(await ask(known.repository.root, ['rev-list', '--count', range, '--']));
    const remote = pushRemote(refs, branch) ?? null;
    const total = (side: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[side], 0);
    return {
      branch,
      head,
      base: livingBase(refs, base)?.name ?? null,
      remote,
      remotes: refs.remotes,
      pushed: (remote && branch && refs.oids.get(remoteRef(remote.name, branch))) ?? null,
      commits,
      uncommitted: changes.length,
      diff: { files: files.length, added: total('added'), removed: total('removed') },
    };
  });
}
