import { EventEmitter } from 'node:events';
import { dirname, isAbsolute } from 'node:path';
import type { Context } from '@muster/bus/context';
import { ViewPublisher, type ViewWatch, watchView } from '@muster/bus/views';
import { MusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import type { Workspace } from '@muster/protocol/workspaces';
import { canonical } from '@muster/system/paths';
import { describe } from './describe.ts';
import { notFound } from './naming.ts';
import { PROJECT_FORMAT, type ProjectRecord, WORKSPACE_FORMAT, type WorkspaceRecord } from './records.ts';
import { Shelf } from './shelf.ts';

/** What each operation is given. */
export interface Scope extends Context {
  registry: Registry;
}

type Announced = 'opened' | 'archived' | 'cleaned' | 'removed';

interface Changes {
  /** A session changed its state, or with no session was dismissed. */
  session: [id: string, session: Session | undefined, workspace: string | undefined];
}

/** The projects and their workspaces, each joined with the sessions in its folder and published as a view. */
export class Registry extends EventEmitter<Changes> {
  readonly projects: Shelf<ProjectRecord>;
  readonly workspaces: Shelf<WorkspaceRecord>;
  private readonly byPath = new Map<string, string>();
  private readonly published = new Map<string, Workspace>();
  private readonly members = new Map<string, { session: Session; folder: string; workspace?: string }>();
  private sessions?: ViewWatch<'sessions'>;
  private pulls?: ViewWatch<'pulls'>;
  private view?: ViewPublisher<'workspaces'>;

  constructor(private readonly context: Context) {
    super();
    const folder = (name: string): string => context.home.data('workspaces', name);
    this.projects = new Shelf(folder('projects'), PROJECT_FORMAT, (_, project) => {
      for (const { id } of this.workspaces.all().filter((each) => each.project === project?.id))
        this.publish(id);
    });
    this.workspaces = new Shelf(folder('records'), WORKSPACE_FORMAT, (before, after) =>
      this.recordChanged(before, after),
    );
  }

  async load(): Promise<void> {
    const { bus, log } = this.context;
    await Promise.all([this.projects.load(log), this.workspaces.load(log)]);
    for (const record of this.workspaces.all()) this.recordChanged(undefined, record);
    this.view = new ViewPublisher(bus, 'workspaces', this.published);
    this.sessions = watchView(bus, 'sessions', (id, session) => this.sessionChanged(id, session));
    this.pulls = watchView(bus, 'pulls', (id) => this.publish(id));
    await this.stand();
  }

  async close(): Promise<void> {
    for (const part of [this.sessions, this.pulls, this.view]) part?.stop();
    await Promise.all([this.projects.settled(), this.workspaces.settled()]);
  }

  /** A launch does not wake this service, so it starts with Muster while there is a project. */
  async stand(): Promise<void> {
    const request = { service: 'workspaces', standing: this.projects.all().length > 0 } as const;
    await this.context.bus.call('supervisor.standing', request, { repeatable: true });
  }

  list(): Workspace[] {
    return [...this.published.values()].sort(
      (a, b) => a.project.name.localeCompare(b.project.name) || a.created.localeCompare(b.created),
    );
  }

  describe({ id }: { id: string }): Workspace {
    const workspace = this.published.get(id);
    if (workspace) return workspace;
    throw notFound('workspace', id, []);
  }

  /** A damaged project's file must not take its workspaces with it, so they stand in for it. */
  projectOf({ project: id, name, path }: WorkspaceRecord): ProjectRecord {
    return (
      this.projects.get(id) ?? { id, name, path, base: null, subfolder: null, setup: null, approved: [] }
    );
  }

  baseOf(record: WorkspaceRecord): string | null {
    return record.base ?? this.projectOf(record).base;
  }

  at(path: string): WorkspaceRecord | undefined {
    return this.workspaces.get(this.byPath.get(path) ?? '');
  }

  /** The innermost workspace that holds a folder whose links are resolved. */
  holding(folder: string): WorkspaceRecord | undefined {
    return this.at(folder) ?? (folder === '/' ? undefined : this.holding(dirname(folder)));
  }

  find(reference: string, allowPrefix = false): WorkspaceRecord {
    const all = this.workspaces.all();
    const tests: ((record: WorkspaceRecord) => boolean)[] = [
      ({ id, name }) => id === reference || name === reference,
      ({ git, archived }) => git.branch === reference && !archived,
      ({ git }) => git.branch === reference,
      ({ name }) => allowPrefix && name.startsWith(reference),
    ];
    const [first, second] = isAbsolute(reference)
      ? [this.holding(canonical(reference))]
      : (tests.map((test) => all.filter(test)).find((found) => found.length > 0) ?? []);
    if (first && second)
      throw new MusterError(
        'not-found',
        `"${reference}" could be ${first.name} or ${second.name}. Give the name.`,
      );
    if (first) return first;
    if (!isAbsolute(reference)) throw notFound('workspace', reference, all);
    throw new MusterError(
      'not-found',
      `${reference} is in no workspace. Name one, or run \`muster workspace open\`.`,
    );
  }

  /** Whether every session has been heard of. */
  caughtUp(): Promise<void> {
    return this.sessions?.ready ?? Promise.resolve();
  }

  session(id: string): Session | undefined {
    return this.members.get(id)?.session;
  }

  workspaceOf(session: string): WorkspaceRecord | undefined {
    return this.workspaces.get(this.members.get(session)?.workspace ?? '');
  }

  allSessions(): Session[] {
    return [...this.members.values()].map(({ session }) => session);
  }

  sessionsOf(id: string): Session[] {
    return [...this.members.values()]
      .filter(({ workspace }) => workspace === id)
      .map(({ session }) => session);
  }

  announce(what: Announced, { id, name, path, git }: WorkspaceRecord): void {
    this.context.emit(`workspace.${what}`, { workspace: id, name, path, branch: git.branch });
  }

  private recordChanged(before: WorkspaceRecord | undefined, after: WorkspaceRecord | undefined): void {
    if (before && this.byPath.get(before.path) === before.id) this.byPath.delete(before.path);
    // A folder's name can be used again once its worktree is cleaned, and then it is the later workspace's.
    if (after && !(after.cleaned && this.at(after.path))) this.byPath.set(after.path, after.id);
    if (!before || !after) for (const [id, { session }] of this.members) this.sessionChanged(id, session);
    for (const { id } of [after ?? before].filter((record) => record !== undefined)) this.publish(id);
  }

  private sessionChanged(id: string, session: Session | undefined): void {
    const before = this.members.get(id);
    const folder = before?.folder ?? canonical(session?.cwd ?? '/');
    const workspace = session && this.holding(folder)?.id;
    if (session) this.members.set(id, { session, folder, workspace });
    else this.members.delete(id);
    for (const each of new Set([before?.workspace, workspace])) if (each) this.publish(each);
    if (before && before.session.state !== session?.state) this.emit('session', id, session, workspace);
  }

  private publish(id: string): void {
    const [record, previous] = [this.workspaces.get(id), this.published.get(id)?.phase];
    if (!record) return void (this.published.delete(id) && this.view?.delete(id));
    const workspace = describe(
      record,
      this.projectOf(record),
      this.sessionsOf(id),
      this.pulls?.records.get(id),
    );
    this.published.set(id, workspace);
    this.view?.set(id, workspace);
    const { name, path, branch, phase } = workspace;
    if (previous && previous !== phase)
      this.context.emit('workspace.phase', { workspace: id, name, path, branch, phase, previous });
  }
}
