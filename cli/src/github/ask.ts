import type { Bus } from '@muster/bus/client';
import type { OperationOf, Output, Request } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import type { Pull } from '@muster/protocol/github';
import { isHosted } from '@muster/protocol/hosted';
import type { Workspace } from '@muster/protocol/workspaces';
import { note } from '../output/print.ts';
import { age } from '../output/session.ts';
import { callerEnv, findWorkspace } from '../workspaces/options.ts';

/** A push runs the user's hooks, and a prompt may have to wait for an agent to start. */
const TIMEOUT_MS = 11 * 60_000;

/** With this process's environment, which may hold the token and the keys to push with. */
export function askGitHub<N extends OperationOf<'github'>>(
  bus: Bus,
  name: N,
  request: Request<N>,
): Promise<Output<N>> {
  return bus.call(name, { ...request, env: callerEnv() }, { timeoutMs: TIMEOUT_MS });
}

/** A workspace's pull request. When GitHub cannot be asked it is the last one known, and a note says so. */
export async function currentPull(
  bus: Bus,
  typed: string | undefined,
): Promise<Output<'github.status'> & { pull: Pull }> {
  const { id, name } = await findWorkspace(bus, typed);
  const status = await askGitHub(bus, 'github.status', { workspace: id });
  const { pull, problem, checked } = status;
  if (!pull && problem) throw new MusterError('failed', problem);
  if (!pull)
    throw new MusterError('not-found', `${name} has no pull request. Open one with \`muster pr create\`.`);
  if (problem) note(`This is stale, from ${checked ? age(checked) : 'some time'} ago. ${problem}`);
  return { ...status, pull };
}

/** The last known state of each workspace's pull request. Without a hosted remote, the service is left asleep. */
export async function knownPulls(bus: Bus, workspaces: Workspace[]): Promise<Output<'github.list'>> {
  if (!workspaces.some(isHosted)) return {};
  return bus.call('github.list', { env: callerEnv() }, { repeatable: true }).catch((error: Error) => {
    note(`Pull requests are left out. ${error.message}`);
    return {};
  });
}
