/** Every full-page view, by its name in the address. Each is in the palette. Use `lazy`, and wrap it in `Page`. */
import { Inbox, LayoutGrid, type LucideIcon, MonitorSmartphone } from 'lucide-react';
import { type ComponentType, lazy } from 'react';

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
  inbox: { title: 'Inbox', icon: Inbox, sidebar: 'top', key: 'I', Body: lazy(() => import('./inbox.tsx')) },
  grid: {
    title: 'Live grid',
    icon: LayoutGrid,
    sidebar: 'top',
    key: 'G',
    Body: lazy(() => import('./grid.tsx')),
  },
  devices: {
    title: 'Devices',
    icon: MonitorSmartphone,
    sidebar: 'bottom',
    Body: lazy(() => import('./devices.tsx')),
  },
};

/** What the bare address shows on a wide screen. */
export const HOME = 'grid';
