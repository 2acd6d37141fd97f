/** The sessions and workspaces, in the board's order, and the place that the page shows. */
import { type Item, itemsOf, needsYou } from '@muster/face/sections';
import type { PullStatus } from '@muster/protocol/github';
import type { Session } from '@muster/protocol/sessions';
import { byUrgency } from '@muster/protocol/states';
import type { Workspace } from '@muster/protocol/workspaces';
import { useMemo } from 'react';
import { create } from 'zustand';
import { bus } from '../client/bus.ts';
import { useViews } from '../client/stores.ts';
import { go, type Route, useRoute } from './route.ts';

/** What a strip of columns is about: a workspace, or a session that has none. */
export interface Place {
  key: string;
  name: string;
  cwd: string;
  /** Most urgent first. */
  sessions: Session[];
  workspace?: Workspace | undefined;
  github?: PullStatus | undefined;
}

/** Every session, most urgent first, then every open workspace. */
export const useRoster = create<{ items: Item[]; isReady: boolean }>(() => ({ items: [], isReady: false }));

for (const view of ['workspaces', 'pulls', 'sessions'] as const) bus.watch(view);

useViews.subscribe(({ sessions, workspaces, pulls }, before) => {
  // A workspace that seemed to have no sessions would lose its columns.
  if (!sessions) return;
  if (sessions === before.sessions && workspaces === before.workspaces && pulls === before.pulls) return;
  const items = itemsOf({
    sessions: [...sessions.values()].sort(byUrgency),
    workspaces: [...(workspaces?.values() ?? [])],
    pulls: pulls ?? new Map(),
  });
  const route = useRoute.getState();
  const shown = placeAt(route);
  useRoster.setState({ items, isReady: true });
  if (!shown || placeAt(route)) return;
  // What was shown has been dismissed or archived.
  const home = { name: 'w', argument: shown.workspace?.id ?? '' };
  if (placeAt(home)) go(home.name, home.argument);
  else go('');
});

export const useWaitingCount = (): number => useRoster(({ items }) => items.filter(needsYou).length);

export function routeTo({ session, workspace }: Pick<Item, 'session' | 'workspace'>): [string, string] {
  return session ? ['s', session.id] : ['w', workspace?.id ?? ''];
}

export function placeAt({ name, argument }: Route, items = useRoster.getState().items): Place | undefined {
  const item = items.find((each) => routeTo(each).join() === [name, argument].join());
  const { session, workspace, github } = item ?? {};
  if (!workspace)
    return session && { key: `s/${session.id}`, name: session.name, cwd: session.cwd, sessions: [session] };
  const sessions = items.flatMap((each) => (each.workspace === workspace && each.session) || []);
  return { key: `w/${workspace.id}`, name: workspace.name, cwd: workspace.cwd, sessions, workspace, github };
}

/** The place that is shown, if one is. */
export function usePlace(): Place | undefined {
  const route = useRoute();
  const items = useRoster((roster) => roster.items);
  return useMemo(() => placeAt(route, items), [route, items]);
}
