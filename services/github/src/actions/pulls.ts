import type { Bus } from '@muster/bus/client';
import type { Input } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import type { Pull } from '@muster/protocol/github';
import type { WorkspaceDetail } from '@muster/protocol/workspaces';
import { ownerAndName } from '../api/summaries.ts';
import type { Target } from '../host.ts';
import { repositoryOf } from './ci.ts';

/** A pre-push hook may run a whole test suite. */
const PUSH_TIMEOUT_MS = 10 * 60_000;

export function push(
  bus: Bus,
  { path, commits, name }: WorkspaceDetail,
  branch: string,
  env?: Record<string, string>,
): Promise<unknown> {
  if (commits > 0) return bus.call('git.push', { path, branch, env }, { timeoutMs: PUSH_TIMEOUT_MS });
  throw new MusterError('refused', `${name} has no commit of its own yet. Commit its work first.`);
}

/** The words come from the commits. The purpose was a prompt, which the user may not want published. */
export async function openPull(
  bus: Bus,
  target: Target,
  workspace: WorkspaceDetail,
  request: Input<'github.create'>,
): Promise<{ number: number; url: string }> {
  const { head, bases } = await target.host.branchOf(target);
  const commits = (await bus.call('git.log', { path: workspace.path, base: workspace.base })).reverse();
  const [first] = commits;
  const summary =
    commits.length === 1 ? first?.body : commits.map(({ subject }) => `- ${subject}`).join('\n');
  const { number, html_url: url } = await target.host.client.rest<{ number: number; html_url: string }>(
    'POST /repos/{owner}/{repo}/pulls',
    {
      ...repositoryOf({ repository: bases[0] ?? head }),
      head: `${ownerAndName(head).owner}:${target.branch}`,
      base: request.base ?? workspace.base,
      title: request.title ?? first?.subject ?? target.branch,
      body: request.body ?? summary,
      draft: request.draft,
    },
  );
  return { number, url };
}

function obstacleToMerge(pull: Pull, { head, pushed }: WorkspaceDetail, anyway: boolean): string | undefined {
  const override = 'or pass --anyway.';
  if (pull.draft) return 'it is a draft. Mark it as ready on GitHub.';
  if (pull.conflicts) return `it conflicts with ${pull.base}. Resolve that and push.`;
  if (anyway) return undefined;
  if (head !== pull.headOid) {
    return `it is not at the workspace's commit. ${pushed === head ? 'Pull what was added' : 'Push with `muster pr create`'}, ${override}`;
  }
  if (pull.ci === 'failed') return `checks have failed. See \`muster ci status\`, ${override}`;
  if (pull.ci === 'pending') return `checks are still running. Wait for them, ${override}`;
  return pull.decision === 'changes-requested'
    ? `a reviewer asked for changes. See \`muster pr address\`, ${override}`
    : undefined;
}

export async function mergePull(
  { host }: Target,
  workspace: WorkspaceDetail,
  pull: Pull,
  { method, anyway }: Required<Pick<Input<'github.merge'>, 'method' | 'anyway'>>,
): Promise<void> {
  const obstacle = obstacleToMerge(pull, workspace, anyway);
  if (obstacle) throw new MusterError('refused', `#${pull.number} was not merged: ${obstacle}`);
  // With `sha`, GitHub refuses if anything was pushed since these checks were read.
  const parameters = {
    ...repositoryOf(pull),
    pull_number: pull.number,
    sha: pull.headOid,
    merge_method: method,
  };
  await host.client.rest('PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge', parameters);
}
