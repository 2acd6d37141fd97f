/** The order of the list: those that need the user first, then the rest by state or by project. */
import type { PullStatus } from '@muster/protocol/github';
import type { Session } from '@muster/protocol/sessions';
import { byUrgency, type Group, groupOf, GROUPS } from '@muster/protocol/states';
import type { Workspace } from '@muster/protocol/workspaces';
import { groupBy } from '@muster/system/group-by';

export interface Roster {
  /** Most urgent first. Unknown until the roster has arrived. */
  sessions?: readonly Session[] | undefined;
  workspaces: readonly Workspace[];
  /** By the id of their workspace. */
  pulls: ReadonlyMap<string, PullStatus>;
}

/** What can be selected: a session, with its workspace if it has one, or a workspace itself. */
export interface Item {
  id: string;
  session?: Session;
  workspace?: Workspace;
  github?: PullStatus;
  /** It is listed under its workspace. */
  nested?: boolean;
}

export interface Section {
  title: string;
  isUrgent: boolean;
  items: Item[];
}

const TITLES: Record<Group, string> = {
  'needs-you': 'NEEDS YOU',
  working: 'WORKING',
  unseen: 'DONE, NOT SEEN',
  rest: 'AT REST',
};

/** A workspace and its first agent share an id. */
export const workspaceItemId = (id: string): string => `workspace ${id}`;

export const needsYou = ({ session, github }: Item): boolean => (session ?? github)?.needsYou === true;

function rankOf(item: Item): number {
  if (item.session) return GROUPS.indexOf(groupOf(item.session));
  return needsYou(item) ? 0 : GROUPS.length;
}

const bestRank = (items: readonly Item[]): number => Math.min(...items.map(rankOf));

/** Every session, most urgent first, then every open workspace, oldest first. */
export function itemsOf({ sessions = [], workspaces, pulls }: Roster): Item[] {
  const open = workspaces
    .filter(({ archived }) => !archived)
    .sort((a, b) => Date.parse(a.created) - Date.parse(b.created))
    .map((workspace) => ({ id: workspaceItemId(workspace.id), workspace, github: pulls.get(workspace.id) }));
  const owners = new Map(open.flatMap((item) => item.workspace.sessions.map((id) => [id, item] as const)));
  return [...sessions.map((session) => ({ ...owners.get(session.id), id: session.id, session })), ...open];
}

function byState(items: readonly Item[]): Section[] {
  return GROUPS.map((group, rank) => ({
    title: TITLES[group],
    isUrgent: rank === 0,
    items: items.filter((item) => rankOf(item) === rank),
  }));
}

/** The busiest project comes first, and in it the busiest workspace. */
function byProject(items: readonly Item[]): Section[] {
  const sessions = items.filter(({ session }) => session);
  const calm = sessions.filter((item) => !needsYou(item));
  const members = groupBy(calm, ({ workspace }) => workspace?.id);
  const families = items
    .filter(({ session }) => !session)
    .map((head) => {
      const own = (members.get(head.workspace?.id) ?? []).map((item) => ({ ...item, nested: true }));
      return { head, all: [head, ...own], rank: bestRank([head, ...own]) };
    })
    .sort((a, b) => a.rank - b.rank);
  const red = families.filter(({ head }) => needsYou(head)).flatMap(({ all }) => all);
  const projects = groupBy(
    families.filter(({ head }) => !needsYou(head)),
    ({ head }) => head.workspace?.project.id,
  );
  const sections = [
    ...[...projects.values()].map((own) => ({
      title: own[0]?.head.workspace?.project.name ?? '',
      items: own.flatMap(({ all }) => all),
    })),
    { title: 'NO WORKSPACE', items: members.get(undefined) ?? [] },
  ].map((section) => ({ ...section, isUrgent: false, rank: bestRank(section.items) }));
  return [
    { title: TITLES['needs-you'], isUrgent: true, items: [...sessions.filter(needsYou), ...red] },
    ...sections.sort((a, b) => a.rank - b.rank),
  ];
}

/** By state, a workspace is listed only while its build needs the user. */
export function sectionsOf(items: readonly Item[], grouping: 'project' | 'state'): Section[] {
  const hasProjects = grouping === 'project' && items.some(({ session }) => !session);
  return (hasProjects ? byProject(items) : byState(items)).filter((section) => section.items.length > 0);
}

/** The sessions that need the user, longest wait first. */
export function waiting(sessions: Iterable<Session>, except: readonly (string | undefined)[]): Session[] {
  return [...sessions].filter(({ id, needsYou }) => needsYou && !except.includes(id)).sort(byUrgency);
}

/** Goes round, so that asking again reaches each one that waits. */
export function nextWaiting<T extends { id: string }>(queue: readonly T[], current?: string): T | undefined {
  const next = queue[(queue.findIndex(({ id }) => id === current) + 1) % queue.length];
  return next?.id === current ? undefined : next;
}
