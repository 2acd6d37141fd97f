import { statSync } from 'node:fs';
import { isAbsolute, join, normalize } from 'node:path';
import type { Input } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import type { Checkout } from '@muster/protocol/git';
import { newId } from '@muster/protocol/ids';
import { READ } from '@muster/protocol/patience';
import type { Project } from '@muster/protocol/workspaces';
import { writeAtomic } from '@muster/store/atomic';
import { readText } from '@muster/store/json';
import { ifPresent } from '@muster/system/files';
import { canonical } from '@muster/system/paths';
import { assertFree, firstFree, nameFrom, notFound } from './naming.ts';
import type { ProjectRecord } from './records.ts';
import type { Scope } from './registry.ts';

/** Branches can differ in their script, so more than one text stays approved. */
const MAX_APPROVED = 20;
/** A brief goes on an agent's command line, and a longer one is cut there. */
const MAX_BRIEF = 32_000;

export interface Place {
  /** Not yet saved, if the folder is new to Muster. */
  project: ProjectRecord;
  /** The folder that was given, or the project's own. */
  folder: string;
  checkout: Checkout | null;
}

export const isFolder = (path: string): boolean => ifPresent(() => statSync(path).isDirectory()) ?? false;

export const publicPart = ({ approved: _approved, ...project }: ProjectRecord): Project => project;

/** The user edits these, so they are plain Markdown. */
export const projectFile = ({ home }: Scope, { id }: ProjectRecord, name: 'brief' | 'templates'): string =>
  home.path('projects', id, `${name}.md`);

export const readBrief = (scope: Scope, project: ProjectRecord): string =>
  readText(projectFile(scope, project, 'brief'))
    ?.replaceAll('\0', '')
    .trim()
    .slice(0, MAX_BRIEF) ?? '';

function namedProject({ registry }: Scope, reference: string): ProjectRecord | undefined {
  return registry.projects.all().find(({ id, name, path }) => [id, name, path].includes(reference));
}

/** The project of a name, an id or a folder. Only looking at a folder does not make it one: `adopt` does. */
export async function place(scope: Scope, reference: string): Promise<Place> {
  const { bus, registry } = scope;
  const given = isAbsolute(reference) ? reference : namedProject(scope, reference)?.path;
  if (!given) throw notFound('project', reference, registry.projects.all());
  if (!isFolder(given)) throw new MusterError('not-found', `${given} is not a folder. Check the path.`);
  const folder = canonical(given);
  const checkout = await bus.call('git.locate', { path: folder }, READ);
  const path = checkout?.main ?? registry.holding(folder)?.path ?? folder;
  const fresh = {
    id: newId(),
    name: nameFrom(path),
    path,
    base: null,
    subfolder: null,
    setup: null,
    approved: [],
  };
  return { project: namedProject(scope, path) ?? fresh, folder, checkout };
}

export async function adopt(scope: Scope, project: ProjectRecord): Promise<ProjectRecord> {
  const { projects } = scope.registry;
  const known = namedProject(scope, project.path);
  if (known) return known;
  const saved = await projects.save({ ...project, name: firstFree(project.name, projects.all()) });
  await scope.registry.stand();
  return saved;
}

function checkedSubfolder({ path }: ProjectRecord, subfolder: string): string {
  const relative = normalize(subfolder).replace(/\/$/, '');
  if (!isAbsolute(relative) && !/^\.\.(\/|$)/.test(relative) && isFolder(join(path, relative)))
    return relative;
  throw new MusterError(
    'usage',
    `"${subfolder}" is not a folder below ${path}. Give it from there, as in packages/api.`,
  );
}

/** Undefined leaves a field as it is, and empty text clears it. */
export const orCleared = <T>(text: string | undefined, before: T): string | T | null =>
  text === undefined ? before : text || null;

export async function configure(scope: Scope, request: Input<'workspaces.configure'>): Promise<Project> {
  const { projects } = scope.registry;
  const found = (await place(scope, request.project)).project;
  const { name, approve, brief } = request;
  const subfolder = request.subfolder && checkedSubfolder(found, request.subfolder);
  if (name && name !== found.name) assertFree('project', name, projects.all());
  if (brief && brief.length > MAX_BRIEF)
    throw new MusterError(
      'usage',
      'A brief can have 32,000 characters. Put the rest in CLAUDE.md or AGENTS.md.',
    );
  const project = await adopt(scope, found);
  const others = project.approved.filter((text) => text !== approve);
  const saved = await projects.save({
    ...project,
    name: name ?? project.name,
    base: orCleared(request.base, project.base),
    subfolder: orCleared(subfolder, project.subfolder),
    setup: orCleared(request.setup, project.setup),
    approved: approve ? [...others, approve].slice(-MAX_APPROVED) : others,
  });
  if (brief !== undefined) await writeAtomic(projectFile(scope, saved, 'brief'), `${brief}\n`);
  return publicPart(saved);
}

export async function forget(scope: Scope, reference: string): Promise<Project> {
  const { registry } = scope;
  const project = namedProject(scope, reference) ?? (await place(scope, reference)).project;
  if (!registry.projects.get(project.id)) throw notFound('project', reference, registry.projects.all());
  const held = registry.workspaces.all().filter((record) => record.project === project.id);
  const open = held.find(({ archived }) => !archived);
  if (open)
    throw new MusterError(
      'refused',
      `${project.name} still has the workspace ${open.name}. Archive or remove that first.`,
    );
  await Promise.all(held.map(({ id }) => registry.workspaces.remove(id)));
  await Promise.all([registry.projects.remove(project.id), registry.stand()]);
  return publicPart(project);
}
