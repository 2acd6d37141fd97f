import type { Item } from '@muster/face/sections';
import type { Job } from '../jobs/jobs.ts';
import { type Board, enter, say, selectedOf, type Step } from '../model.ts';

export interface Binding {
  /** The first is the one that the line of help names. */
  keys: string[];
  section: 'Look' | 'Act' | 'Manage' | 'Workspace';
  help: string;
  /** Its word in the line of help, when it is worth a place there now. */
  hint?(board: Board): string | false | undefined;
  run(board: Board): Step;
}

/** What a key does to a session, or to a workspace. */
export interface Action<T> {
  hint?(target: T): string | false | undefined;
  /** Why it cannot be done, in words that follow the target's name. */
  refuses?(target: T): string | false | undefined;
  run(board: Board, target: T): Step;
}

export type Target = 'session' | 'workspace';
type Having<K extends Target> = Item & Required<Pick<Item, K>>;

interface ItemBinding extends Omit<Binding, 'hint' | 'run'> {
  session?: Action<Having<'session'>['session']>;
  /** Without a `session` action, it also applies to the workspace of a selected session. */
  workspace?: Action<Having<'workspace'>>;
}

interface Bound {
  hint?: string | false | undefined;
  refusal?: string | false | undefined;
  run?(board: Board): Step;
}

function bind<T>({ hint, refuses, run }: Action<T>, target: T, name: string): Bound {
  const reason = refuses?.(target);
  return reason
    ? { refusal: `${name} ${reason}` }
    : { hint: hint?.(target), run: (board) => run(board, target) };
}

function resolve(binding: ItemBinding, item: Item | undefined): Bound {
  const { session, workspace } = item ?? {};
  if (session && binding.session) return bind(binding.session, session, session.name);
  if (item && workspace && binding.workspace)
    return bind(binding.workspace, { ...item, workspace }, workspace.name);
  if (session) return { refusal: `${session.name} is in no workspace. Press N to make one.` };
  return { refusal: workspace && `${workspace.name} is a workspace. Select one of its sessions.` };
}

/** A key that acts on what is selected. */
export function onItem(binding: ItemBinding): Binding {
  const { keys, section, help } = binding;
  return {
    keys,
    section,
    help,
    hint: (board) => resolve(binding, selectedOf(board)).hint,
    run(board) {
      const { refusal, run } = resolve(binding, selectedOf(board));
      return refusal ? say(board, 'error', refusal) : (run?.(board) ?? { board });
    },
  };
}

export const ask = (board: Board, question: string, verb: string, job: Job, doing: string): Step =>
  enter(board, { kind: 'confirm', question, verb, job, doing });
