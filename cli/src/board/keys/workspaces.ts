/** The keys of a workspace. The line of help offers only those that are the next step. */
import type { Item } from '@muster/face/sections';
import { count } from '@muster/face/wording';
import type { Pull } from '@muster/protocol/github';
import { isHosted } from '@muster/protocol/hosted';
import type { Workspace } from '@muster/protocol/workspaces';
import type { Job } from '../jobs/jobs.ts';
import type { Deed } from '../jobs/workspaces.ts';
import { begin } from '../model.ts';
import { ask, type Binding, onItem } from './binding.ts';

export const deed = (what: Deed, workspace: Workspace): Job => ({
  kind: 'workspace',
  errand: { do: what, workspace },
});

const openPull = ({ github }: Item): Pull | undefined =>
  github?.pull?.state === 'open' ? github.pull : undefined;
const lacksPull = (item: Item): string | false => !openPull(item) && 'has no open pull request. P opens one.';
const isRed = (item: Item): boolean =>
  openPull(item)?.checks.some(({ state }) => state === 'failed') === true;

/** A key for a red build. */
function onFailure(key: string, hint: string, help: string, what: Deed, doing: string): Binding {
  return onItem({
    keys: [key],
    section: 'Workspace',
    help,
    workspace: {
      hint: () => hint,
      refuses: (item) => lacksPull(item) || (!isRed(item) && 'has no failed check.'),
      run: (board, { workspace }) => begin(board, deed(what, workspace), doing),
    },
  });
}

function pushQuestion({ branch, remote, uncommitted }: Workspace, pull: Pull | undefined): string {
  const what = pull ? `to #${pull.number}` : `to ${remote?.name} and open a pull request`;
  return `Push ${branch} ${what}?${uncommitted > 0 ? ` That leaves out ${count(uncommitted, 'uncommitted file')}.` : ''}`;
}

export const WORKSPACE_KEYS: Binding[] = [
  onItem({
    keys: ['v'],
    section: 'Workspace',
    help: 'Review its changes',
    workspace: {
      hint: ({ workspace }) => workspace.diff.files > 0 && 'review',
      run: (board, { workspace }) => begin(board, deed('review', workspace), `Reading ${workspace.name}`),
    },
  }),
  onItem({
    keys: ['P'],
    section: 'Workspace',
    help: 'Push, and open a pull request',
    workspace: {
      hint: ({ workspace: { commits, head }, github }) =>
        commits > 0 &&
        github?.pull?.headOid !== head &&
        (github?.pull?.state === 'open' ? 'push' : 'pull request'),
      refuses: ({ workspace }) => !isHosted(workspace) && 'has no remote on GitHub.',
      run(board, item) {
        const { workspace } = item;
        const question = pushQuestion(workspace, openPull(item));
        return ask(board, question, 'push', deed('push', workspace), `Pushing ${workspace.branch}`);
      },
    },
  }),
  onFailure('F', 'fix', 'Hand a red build to its agent', 'fix', 'Handing over the logs'),
  onFailure('L', 'logs', 'Read the failing logs', 'logs', 'Fetching the logs'),
  onFailure('R', 'rerun', 'Run the failed jobs again', 'rerun', 'Asking for a rerun'),
  onItem({
    keys: ['A'],
    section: 'Workspace',
    help: 'Hand over the review comments',
    workspace: {
      hint: (item) => Boolean(openPull(item)?.threads) && 'address comments',
      refuses: lacksPull,
      run: (board, { workspace }) => begin(board, deed('address', workspace), 'Handing over the comments'),
    },
  }),
  onItem({
    keys: ['M'],
    section: 'Workspace',
    help: 'Merge the pull request',
    workspace: {
      hint: (item) => ['passed', 'none'].includes(openPull(item)?.ci ?? '') && 'merge',
      refuses: lacksPull,
      run(board, item) {
        const { number, title, base } = openPull(item) ?? {};
        const question = `Merge #${number} into ${base}? ${title}`;
        return ask(board, question, 'merge', deed('merge', item.workspace), `Merging #${number}`);
      },
    },
  }),
  onItem({
    keys: ['C'],
    section: 'Workspace',
    help: 'Clean: remove its worktree',
    workspace: {
      hint: ({ github }) => github?.pull?.state === 'merged' && 'clean',
      run: (board, { workspace }) => begin(board, deed('survey', workspace), `Checking ${workspace.name}`),
    },
  }),
  onItem({
    keys: ['o'],
    section: 'Workspace',
    help: 'Open it on GitHub',
    workspace: {
      refuses: ({ github }) => !github?.pull && 'has no pull request. P opens one.',
      run: (board, { github }) => ({
        board,
        job: { kind: 'workspace', errand: { do: 'browse', url: github?.pull?.url ?? '' } },
      }),
    },
  }),
];
