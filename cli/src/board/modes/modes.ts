/** What the keyboard is for just now. Each mode says what its keys do and what it shows. */
import { activity, type ActivityMode } from './activity.ts';
import { answer, type AnswerMode } from './answer.ts';
import { browse, type BrowseMode, filter, type FilterMode } from './browse.ts';
import { help, type HelpMode } from './help.ts';
import { confirm, type ConfirmMode, prompt, type PromptMode, rename, type RenameMode } from './questions.ts';
import { read, type ReadingMode } from './reading.ts';
import type { ModeRules } from './rules.ts';
import { start, type StartMode } from './start.ts';
import { tasks, type TasksMode } from './tasks.ts';

export type Mode =
  | BrowseMode
  | FilterMode
  | HelpMode
  | ConfirmMode
  | RenameMode
  | PromptMode
  | StartMode
  | AnswerMode
  | ReadingMode
  | TasksMode
  | ActivityMode;

const MODES: { [K in Mode['kind']]: ModeRules<Extract<Mode, { kind: K }>> } = {
  browse,
  filter,
  help,
  confirm,
  rename,
  prompt,
  start,
  answer,
  reading: read,
  activity,
  tasks,
};

export const rulesOf = ({ kind }: Mode): ModeRules<Mode> => MODES[kind];
