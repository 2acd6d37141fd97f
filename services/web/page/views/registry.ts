/** Every full-page view, by its name in the address. Each is in the palette. Use `lazy`, and wrap it in `Page`. */
import {
  Bell,
  Brain,
  BrushCleaning,
  History,
  Inbox,
  LayoutGrid,
  ListChecks,
  type LucideIcon,
  MonitorSmartphone,
  Rocket,
  Settings,
  SquarePen,
  TextSearch,
} from 'lucide-react';
import type { ComponentType } from 'react';
import { lazy } from '../ui/lazy.ts';

export interface View {
  title: string;
  icon: LucideIcon;
  /** Where the sidebar links to it, if it does: as a row at the top, or an icon at the bottom. */
  sidebar?: 'top' | 'bottom';
  /** The letter of its shortcut. */
  key?: string;
  /** `argument` is what follows the name in the address, as given to `go`. */
  Body: ComponentType<{ argument: string }>;
}

export const VIEWS: Record<string, View> = {
  new: {
    title: 'New work',
    icon: SquarePen,
    sidebar: 'top',
    key: 'W',
    Body: lazy(() => import('./new.tsx')),
  },
  inbox: { title: 'Inbox', icon: Inbox, sidebar: 'top', key: 'I', Body: lazy(() => import('./inbox.tsx')) },
  grid: {
    title: 'Live grid',
    icon: LayoutGrid,
    sidebar: 'top',
    key: 'G',
    Body: lazy(() => import('./grid.tsx')),
  },
  tasks: {
    title: 'Tasks',
    icon: ListChecks,
    sidebar: 'top',
    key: 'D',
    Body: lazy(() => import('./tasks/dashboard.tsx')),
  },
  search: {
    title: 'Search',
    icon: TextSearch,
    sidebar: 'bottom',
    key: 'F',
    Body: lazy(() => import('./search.tsx')),
  },
  activity: {
    title: 'Activity',
    icon: Bell,
    sidebar: 'bottom',
    key: 'A',
    Body: lazy(() => import('./activity.tsx')),
  },
  history: { title: 'History', icon: History, sidebar: 'bottom', Body: lazy(() => import('./history.tsx')) },
  memory: { title: 'Project memory', icon: Brain, Body: lazy(() => import('./memory.tsx')) },
  clean: {
    title: 'Clean up',
    icon: BrushCleaning,
    sidebar: 'bottom',
    Body: lazy(() => import('./clean.tsx')),
  },
  start: {
    title: 'Getting started',
    icon: Rocket,
    sidebar: 'bottom',
    Body: lazy(() => import('./start.tsx')),
  },
  devices: {
    title: 'Devices',
    icon: MonitorSmartphone,
    sidebar: 'bottom',
    Body: lazy(() => import('./devices.tsx')),
  },
  settings: {
    title: 'Settings',
    icon: Settings,
    sidebar: 'bottom',
    Body: lazy(() => import('./settings.tsx')),
  },
};

/** What the bare address shows on a wide screen. */
export const HOME = 'grid';
