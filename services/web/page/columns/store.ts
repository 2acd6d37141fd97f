/** Each place's columns, kept in this browser. */
import { useMemo } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Place } from '../state/roster.ts';
import { arranged, columnOf, type Layout, opened, type Params } from './layout.ts';

/** Past it, the place that was arranged longest ago is forgotten. */
const MAX_PLACES = 500;

const useLayouts = create(persist((): Record<string, Layout> => ({}), { name: 'layouts', version: 1 }));

// Another tab's changes would be overwritten by this one's next.
addEventListener('storage', ({ key }) => key === 'layouts' && void useLayouts.persist.rehydrate());

/** The column that should take the keyboard, until it has. */
export const useWanted = create<{ key?: string | undefined }>(() => ({}));

export function layoutOf(place: Place): Layout {
  return arranged(useLayouts.getState()[place.key], place.sessions);
}

export function useLayout(place: Place): Layout {
  const stored = useLayouts((layouts) => layouts[place.key]);
  return useMemo(() => arranged(stored, place.sessions), [stored, place.sessions]);
}

export function rearrange(place: Place, change: (layout: Layout) => Layout): void {
  const others = Object.entries(useLayouts.getState()).filter(([key]) => key !== place.key);
  useLayouts.setState(
    Object.fromEntries([...others.slice(1 - MAX_PLACES), [place.key, change(layoutOf(place))]]),
    true,
  );
}

export function focusColumn(place: Place, key: string | undefined): void {
  rearrange(place, (layout) => ({ ...layout, active: key }));
  useWanted.setState({ key });
}

/** Opens a column, or gives the open one these params. Without `focus`, the keyboard stays where it is. */
export function openColumn(place: Place, kind: string, params?: Params, { focus = true } = {}): void {
  const column = columnOf(kind, params);
  rearrange(place, (layout) => {
    const open = layout.columns.find(({ key }) => key === column.key);
    return opened(layout, params ? column : (open ?? column));
  });
  if (focus) focusColumn(place, column.key);
}
