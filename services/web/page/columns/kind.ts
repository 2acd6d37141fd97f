import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { Place } from '../state/roster.ts';
import type { Params } from './layout.ts';

/** A column fills a flex column. Mark the element that should get the keyboard with `data-focus`. */
export interface ColumnProps {
  place: Place;
  /** Kept with the layout, so they are there again on return. */
  params: Params;
  setParams(params: Params): void;
}

export interface ColumnKind {
  title: string;
  icon: LucideIcon;
  /** Its usual width, until the user resizes it. */
  width: number;
  /** Whether the bar and the palette offer it here. */
  offered(place: Place): boolean;
  /** The letter of its shortcut. */
  key?: string;
  Body: ComponentType<ColumnProps>;
  /** Takes the place of the icon and the title in its bar. */
  Title?: ComponentType<ColumnProps>;
}
