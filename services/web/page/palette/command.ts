import type { LucideIcon } from 'lucide-react';
import type { Place } from '../state/roster.ts';

export interface Command {
  title: string;
  icon: LucideIcon;
  /** The letter of its shortcut. */
  key?: string | undefined;
  /** A failure is shown to the user. */
  run(): unknown;
}

/** The commands that make sense now. `place` is the one that is shown, and `query` what is typed in the palette. */
export type Commands = (context: {
  place: Place | undefined;
  query: string;
}) => (Command | false | undefined)[];
