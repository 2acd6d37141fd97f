/** What the keyboard is for just now. Each mode says what its keys do and what it shows. */
import type { ModeRules } from './rules.ts';
import { browse, type BrowseMode, filter, type FilterMode } from './browse.ts';
import { help, type HelpMode } from './help.ts';
import { confirm, type ConfirmMode, rename, type RenameMode } from './questions.ts';
import { start, type StartMode } from './start.ts';

export type Mode = BrowseMode | FilterMode | HelpMode | ConfirmMode | RenameMode | StartMode;

const MODES: { [K in Mode['kind']]: ModeRules<Extract<Mode, { kind: K }>> } = {
  browse,
  filter,
  help,
  confirm,
  rename,
  start,
};

export const rulesOf = ({ kind }: Mode): ModeRules<Mode> => MODES[kind];
