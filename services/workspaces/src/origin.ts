/** The limits on workspaces that agents start. An agent runs as the user, so these are guard rails. */
import type { Parent } from '@muster/agents/modes';
import type { Input } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { newId } from '@muster/protocol/ids';
import type { Sender } from '@muster/protocol/missions';
import type { Registry, Scope } from './registry.ts';

export interface Origin {
  id: string;
  /** These two are there when an agent asks. */
  parent?: Parent;
  depth?: number;
}

/** The workspaces that agents have asked for and that are still being made, so that parallel requests count. */
const underWay = new Set<string>();

export function isAgent(registry: Registry, { agent, session = '' }: Sender): boolean {
  return agent || Boolean(registry.session(session)?.agent);
}

function assertRoom({ registry, settings }: Scope, depth: number): void {
  const { 'workspaces.agent-depth': deepest, 'workspaces.agent-limit': most } = settings();
  if (depth > deepest)
    throw new MusterError(
      'refused',
      `Workspaces that agents start may nest ${deepest} deep (workspaces.agent-depth). Do the work here, or ask the user.`,
    );
  const open = registry.workspaces.all().filter((each) => each.depth && !each.archived);
  if (new Set([...open.map(({ id }) => id), ...underWay]).size >= most)
    throw new MusterError(
      'refused',
      `Agents may have ${most} open workspaces (workspaces.agent-limit). Ask the user to clean or archive one.`,
    );
}

export async function withOrigin<T>(
  scope: Scope,
  { sender, start, mission }: Input<'workspaces.create'>,
  make: (origin: Origin) => Promise<T>,
): Promise<T> {
  const { registry } = scope;
  const id = newId();
  if (sender.session) await registry.caughtUp();
  if (!isAgent(registry, sender)) return make({ id });

  const session = registry.session(sender.session ?? '');
  if (start && start.args.length > 0)
    throw new MusterError('refused', 'An agent may give no arguments to one that it starts. Leave them out.');
  if (mission && !session)
    throw new MusterError(
      'refused',
      'Only an agent in a Muster session can be the parent of a mission. Start the workspace without one.',
    );
  const depth = (registry.workspaceOf(session?.id ?? '')?.depth ?? 0) + 1;
  assertRoom(scope, depth);
  underWay.add(id);
  return make({ id, parent: session ?? {}, depth }).finally(() => underWay.delete(id));
}
