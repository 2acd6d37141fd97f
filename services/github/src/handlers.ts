import type { Context } from '@muster/bus/context';
import type { Handlers } from '@muster/bus/serve';
import type { Input } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import type { Pull } from '@muster/protocol/github';
import { READ } from '@muster/protocol/patience';
import type { WorkspaceDetail } from '@muster/protocol/workspaces';
import { failureLogs, rerunFailures } from './actions/ci.ts';
import { agentOf, handOff } from './actions/hand-off.ts';
import { addressPrompt, fixPrompt } from './actions/prompts.ts';
import { mergePull, openPull, push } from './actions/pulls.ts';
import { GitHubError } from './api/client.ts';
import { fetchOpenThreads } from './api/details.ts';
import type { Hosts } from './hosts.ts';
import type { Poller } from './polling/poller.ts';
import type { Watch } from './polling/watch.ts';
import { toPull } from './pull.ts';
import type { Tokens } from './tokens.ts';

export interface Parts {
  context: Context;
  tokens: Tokens;
  hosts: Hosts;
  poller: Poller;
}

interface Looked {
  workspace: WorkspaceDetail;
  watch: Watch;
}

type Request = Input<'github.status'>;

/** Reads git and GitHub afresh. Gives the reason instead when the workspace can have no pull request. */
async function look({ context, tokens, poller }: Parts, request: Request): Promise<Looked | string> {
  tokens.offer(request.env);
  const workspace = await context.bus.call(
    'workspaces.find',
    { workspace: request.workspace, fresh: true },
    READ,
  );
  const watch = await poller.follow(workspace.id, workspace);
  if (typeof watch === 'string') return `${workspace.name} has no pull request. ${watch}`;
  await poller.read(watch.target.host, [watch]);
  return { workspace, watch };
}

/** Nothing is done on a stale state. */
async function reach(parts: Parts, request: Request): Promise<Looked> {
  const looked = await look(parts, request);
  if (typeof looked === 'string') throw new MusterError('refused', looked);
  if (looked.watch.problem) throw new MusterError('failed', looked.watch.problem);
  return looked;
}

async function reachOpenPull(parts: Parts, request: Request): Promise<Looked & { pull: Pull }> {
  const { workspace, watch } = await reach(parts, request);
  const { pull } = watch;
  if (pull?.state === 'open') return { workspace, watch, pull };
  if (pull) throw new MusterError('refused', `#${pull.number} is already ${pull.state}.`);
  throw new MusterError(
    'not-found',
    `${workspace.name} has no pull request. Open one with \`muster pr create\`.`,
  );
}

export function handlers(parts: Parts): Handlers<'github'> {
  const { context, tokens, hosts, poller } = parts;
  const { bus, settings } = context;

  const markSeen = (watch?: Watch): void => {
    watch?.markSeen();
    if (watch) poller.publish(watch);
  };
  /** A new token or setting can mend a failure, or show a remote to be a GitHub. */
  const refresh = async (): Promise<void> => {
    for (const host of hosts.all()) host.retryNow();
    const workspaces = await bus.call('workspaces.list', {}, { repeatable: true });
    await Promise.all(workspaces.map((workspace) => poller.follow(workspace.id, workspace)));
  };
  /** After a change on GitHub, so that the reply and the view already show it. */
  const catchUp = (watch: Watch): Promise<void> => {
    watch.hurry();
    return poller.read(watch.target.host, [watch]);
  };

  return {
    async 'github.pull'({ path, env }) {
      tokens.offer(env);
      const target = await hosts.targetOf(await bus.call('git.summary', { path }, READ));
      const [result] = typeof target === 'string' ? [] : await target.host.read([target]);
      if (result instanceof GitHubError) return { pull: null, body: '', problem: result.message };
      const pull = result ? toPull(result.summary, result.detail, null) : null;
      return { pull, body: result?.detail.body ?? '', problem: null };
    },

    async 'github.status'(request) {
      const looked = await look(parts, request);
      if (typeof looked === 'string') throw new MusterError('refused', looked);
      return { ...looked.watch.status, body: looked.watch.reading?.detail.body ?? '' };
    },

    async 'github.list'({ env }) {
      if (tokens.offer(env)) await refresh();
      return Object.fromEntries(poller.all().map(({ workspace, status }) => [workspace.id, status]));
    },

    async 'github.hosts'({ env }) {
      tokens.offer(env);
      await refresh();
      return Promise.all(hosts.all().map((host) => host.identify()));
    },

    async 'github.refresh'({ env }) {
      tokens.offer(env);
      await refresh();
      return {};
    },

    'github.seen'({ id }) {
      markSeen(poller.watchOf(id));
      return {};
    },

    async 'github.create'(request) {
      const { workspace, watch } = await reach(parts, request);
      if (watch.pull?.state === 'merged' && watch.pull.headOid === workspace.head)
        throw new MusterError(
          'refused',
          `#${watch.pull.number} has merged this commit already. Commit more, or run \`muster clean\`.`,
        );
      await push(bus, workspace, watch.target.branch, request.env);
      const existing = watch.pull?.state === 'open' ? watch.pull : undefined;
      const { number, url } = existing ?? (await openPull(bus, watch.target, workspace, request));
      await catchUp(watch);
      const left =
        workspace.uncommitted > 0
          ? [`${workspace.name} has uncommitted changes, which were not pushed.`]
          : [];
      return { number, url, existed: existing !== undefined, warnings: left };
    },

    async 'github.merge'({ method = settings()['github.merge-method'], anyway, ...request }) {
      const { workspace, watch, pull } = await reachOpenPull(parts, request);
      await mergePull(watch.target, workspace, pull, { method, anyway });
      await catchUp(watch);
      return { ...pull, state: 'merged' };
    },

    async 'github.logs'(request) {
      const { watch, pull } = await reachOpenPull(parts, request);
      const logs = await failureLogs(watch.target.host.client, pull);
      markSeen(watch);
      return logs;
    },

    async 'github.rerun'(request) {
      const { watch, pull } = await reachOpenPull(parts, request);
      const checks = await rerunFailures(watch.target.host.client, pull);
      markSeen(watch);
      await catchUp(watch);
      return { checks };
    },

    async 'github.fix'(request) {
      const { workspace, watch, pull } = await reachOpenPull(parts, request);
      const logs = await failureLogs(watch.target.host.client, pull);
      const sent = await handOff(bus, await agentOf(bus, workspace, request.session), fixPrompt(pull, logs));
      markSeen(watch);
      return { ...sent, count: logs.length };
    },

    async 'github.address'(request) {
      const { workspace, watch, pull } = await reachOpenPull(parts, request);
      const threads = await fetchOpenThreads(watch.target.host.client, watch.reading?.summary.id ?? '');
      if (threads.length === 0)
        throw new MusterError('refused', `#${pull.number} has no open review comment.`);
      const sent = await handOff(
        bus,
        await agentOf(bus, workspace, request.session),
        addressPrompt(pull, threads),
      );
      return { ...sent, count: threads.length };
    },
  };
}
