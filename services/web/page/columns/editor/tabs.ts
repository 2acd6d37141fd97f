/** The files that each workspace has open, kept in this browser. */
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { placeAt } from '../../state/roster.ts';
import { go, useRoute } from '../../state/route.ts';
import { layoutOf, openColumn } from '../store.ts';
import type { Jump } from './code-view.tsx';

export interface Tabs {
  paths: string[];
  active?: string | undefined;
  /** The time of the last `muster open` that was acted on. */
  shown?: string;
}

const NO_TABS: Tabs = { paths: [] };
/** Past either, the oldest goes. A file with unsaved edits has a tab all the same. */
const [MAX_TABS, MAX_WORKSPACES] = [20, 200];

const useAllTabs = create(persist((): Record<string, Tabs> => ({}), { name: 'editors', version: 1 }));

/** Where the cursor is to go in each workspace's editor, until it has. */
export const useJumps = create<Record<string, (Jump & { path: string }) | undefined>>(() => ({}));

export const useTabs = (workspace: string): Tabs => useAllTabs((all) => all[workspace] ?? NO_TABS);

export const tabsOf = (workspace: string): Tabs => useAllTabs.getState()[workspace] ?? NO_TABS;

export function changeTabs(workspace: string, change: Partial<Tabs>): void {
  const others = Object.entries(useAllTabs.getState()).filter(([id]) => id !== workspace);
  const tabs = { ...tabsOf(workspace), ...change };
  useAllTabs.setState({ ...Object.fromEntries(others.slice(1 - MAX_WORKSPACES)), [workspace]: tabs }, true);
}

export function addTab(workspace: string, path: string): void {
  const { paths } = tabsOf(workspace);
  if (!paths.includes(path)) changeTabs(workspace, { paths: [...paths, path].slice(-MAX_TABS) });
}

export function closeTab(workspace: string, path: string): void {
  const { paths: before, active } = tabsOf(workspace);
  const paths = before.filter((each) => each !== path);
  changeTabs(workspace, {
    paths,
    active: active === path ? (paths[before.indexOf(path)] ?? paths.at(-1)) : active,
  });
}

/** Shows a file in its workspace's editor. Without `focus`, the page and the keyboard stay where they are. */
export function openFile(
  workspace: string,
  path: string,
  { line = null, focus = true }: Partial<Jump> = {},
): void {
  const place = placeAt({ name: 'w', argument: workspace });
  if (!place) return;
  addTab(workspace, path);
  changeTabs(workspace, { active: path });
  useJumps.setState({ [workspace]: { path, line, focus } });
  if (focus && placeAt(useRoute.getState())?.key !== place.key) go('w', workspace);
  // An editor that opens for one file gives it the whole column.
  const isOpen = layoutOf(place).columns.some(({ kind }) => kind === 'editor');
  openColumn(place, 'editor', isOpen ? undefined : { tree: 'off' }, { focus });
}
