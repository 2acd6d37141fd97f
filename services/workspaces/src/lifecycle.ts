/** Opening a folder as a workspace, putting one away and bringing it back. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import type { Input, Output } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { newId } from '@muster/protocol/ids';
import type { Workspace } from '@muster/protocol/workspaces';
import { canonical, isWithin } from '@muster/system/paths';
import { Turns } from '@muster/system/turns';
import { measure, WRITE } from './measure.ts';
import { assertFree, firstFree, nameFrom } from './naming.ts';
import { freePorts, portVariables } from './ports.ts';
import { adopt, place, readBrief } from './projects.ts';
import { newRecord, type WorkspaceRecord } from './records.ts';
import type { Scope } from './registry.ts';

/** Sessions that resume together must not each make the worktree. */
const reopenings = new Turns();

const isGone = ({ kind, path }: WorkspaceRecord): boolean => kind === 'worktree' && !existsSync(path);

function reopen(scope: Scope, id: string): Promise<Workspace> {
  const { bus, registry } = scope;
  return reopenings.take(id, async () => {
    const record = registry.find(id);
    const { path: root, git, cleaned } = record;
    if (cleaned || isGone(record)) {
      const from = { path: registry.projectOf(record).path, base: registry.baseOf(record) };
      await bus.call('git.restore', { ...from, root, branch: git.branch, head: git.head }, WRITE);
    }
    const ports = record.ports ?? freePorts(registry.workspaces.all());
    await registry.workspaces.change(id, { archived: false, cleaned: false, ports });
    if (record.archived) registry.announce('opened', record);
    await measure(scope, id);
    return registry.describe(record);
  });
}

export async function open(
  scope: Scope,
  { path: given, name }: Input<'workspaces.open'>,
): Promise<Workspace> {
  const { registry } = scope;
  const { project: found, folder, checkout } = await place(scope, given);
  const path = checkout?.root ?? found.path;
  if (isWithin(canonical(homedir()), path))
    throw new MusterError(
      'refused',
      `${path} would hold every session. Open the folder of one piece of work.`,
    );
  if (name && name !== registry.at(path)?.name) assertFree('workspace', name, registry.workspaces.all());
  const project = await adopt(scope, found);

  const known = registry.at(path);
  if (known && !known.cleaned) {
    if (name) await registry.workspaces.change(known.id, { name });
    return reopen(scope, known.id);
  }
  const others = registry.workspaces.all();
  const record = await registry.workspaces.save(
    newRecord({
      id: newId(),
      name: firstFree(name ?? nameFrom(path), others),
      project: project.id,
      kind: checkout ? (checkout.root === checkout.main ? 'checkout' : 'worktree') : 'folder',
      path,
      cwd: folder,
      ports: freePorts(others),
    }),
  );
  await measure(scope, record.id);
  registry.announce('opened', registry.find(record.id));
  return registry.describe(record);
}

export async function archive(scope: Scope, record: WorkspaceRecord, archived: boolean): Promise<Workspace> {
  const { registry } = scope;
  if (!archived) return reopen(scope, record.id);
  await registry.workspaces.change(record.id, { archived });
  if (!record.archived) registry.announce('archived', record);
  return registry.describe(record);
}

export async function remove({ registry }: Scope, record: WorkspaceRecord): Promise<Workspace> {
  const workspace = registry.describe(record);
  await registry.workspaces.remove(record.id);
  registry.announce('removed', record);
  return workspace;
}

export async function enter(
  scope: Scope,
  { cwd, restore }: Input<'workspaces.enter'>,
): Promise<Output<'workspaces.enter'>> {
  const { registry } = scope;
  const folder = canonical(cwd);
  const found = registry.holding(folder);
  if (restore && found && isGone(found)) await reopen(scope, found.id);

  const record = registry.holding(folder);
  const project = record
    ? registry.projectOf(record)
    : registry.projects.all().find(({ path }) => isWithin(folder, path));
  const brief = (project && readBrief(scope, project)) || null;
  if (!record || !project || record.cleaned) return { env: {}, brief, twin: null };
  return {
    env: { MUSTER_WORKSPACE: record.name, MUSTER_PROJECT_PATH: project.path, ...portVariables(record) },
    brief,
    twin: record.kind === 'worktree' ? join(project.path, relative(record.path, folder)) : null,
  };
}
