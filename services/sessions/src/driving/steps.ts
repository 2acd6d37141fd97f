/** Decides each step of a delivery from one look at the screen. */
import { AGENT_STARTING } from '@muster/protocol/prompts';
import { isDialog } from '@muster/protocol/states';
import type { Status } from '@muster/protocol/status';
import { withPattern } from './pattern.ts';
import type { Entry } from './prompts.ts';
import { compareDraft, isCommand, needsPaste } from './text.ts';
import type { Habits, Look } from './watch.ts';

/** In milliseconds. */
const WAIT = {
  /** For the echo of someone's key, and for the last signals of a turn that has ended. */
  settle: 300,
  /** For a draft to take the form that is expected of it, when nobody else has typed. */
  draft: 1500,
  /** Before Enter is pressed again. It doubles, up to the longest. */
  enter: 1000,
  longestEnter: 4000,
  /** For a slash command to start a turn. */
  command: 700,
  /** For an agent at rest to show the text, take Enter, or begin the turn. */
  agent: 90_000,
};

export interface Wait {
  do: 'wait';
  /** Set when someone or something else has to act first. */
  reason?: string;
  /** It ends by itself, so a prompt that may not queue waits for it too. */
  brief?: boolean;
  /** Only a change of state can end it. */
  onState?: boolean;
  until?: number;
}

export type Step =
  | Wait
  | { do: 'paste' | 'enter' }
  /** The text is certainly not in the box, and was not sent. */
  | { do: 'requeue' }
  | { do: 'end'; state: 'started' | 'typed' | 'failed'; reason?: string };

/** What this process has done and seen since the paste. A restart loses it, which makes the steps more careful. */
export interface Progress {
  /** Of the paste, or of the end of the latest wait for someone else. */
  since: number;
  enters: number;
  enteredAt?: number;
  /** When the text first showed in the box. A busy agent starts to count its delay only then. */
  shownAt?: number;
  sawDialog?: boolean;
  sawWork?: boolean;
}

export interface Scene {
  entry: Entry;
  habits: Habits;
  look: Look;
  hostPid: number | null;
  now: number;
}

export const STARTING: Wait = { do: 'wait', reason: AGENT_STARTING, brief: true, onState: true };

const failed = (reason: string): Step => ({ do: 'end', state: 'failed', reason });
const blocked = (reason: string, onState = false): Wait => ({ do: 'wait', reason, onState });

export const writesOf = ({ frame }: Look): number => frame.key?.seq ?? 0;

/** `working` from `keys` is only the guess that Enter began a turn. */
export const isWorking = ({ state, source }: Status): boolean => state === 'working' && source !== 'keys';

function isAsking({ dialog, status }: Look): boolean {
  return dialog !== null || isDialog(status.state);
}

/** What keeps the agent from taking any prompt. */
function busy(look: Look): Wait | undefined {
  if (isAsking(look)) return blocked('a dialog is open');
  if (look.status.state === 'starting') return STARTING;
  return isWorking(look.status) ? blocked('it is working', true) : undefined;
}

/** Before anything is typed. `newest` is when the latest prompt of the queue was sent. */
export function beforePaste(scene: Scene, newest: string): Step {
  const { entry, habits, look, now } = scene;
  const { agent, state, since, detail } = look.status;
  const unfit = look.frame.keyboard.bracketedPaste ? undefined : needsPaste(entry.text, agent !== null);
  const paste = unfit ? failed(unfit) : ({ do: 'paste' } as const);
  if (agent === null) return paste;
  if (!look.guarded && !entry.unguarded) return failed('Muster can no longer tell when its dialogs are open');

  const obstacle = busy(look) ?? (state === 'working' ? blocked('it is working', true) : undefined);
  if (obstacle) return obstacle;
  // Each queued prompt would be spent on the same error. A prompt that is sent knowing of it lets them go.
  const lasting = detail?.errorKind === 'usage-limit' || detail?.errorKind === 'auth';
  if (lasting && newest < since) return blocked('its last turn failed, as the next would', true);

  const settled = Math.max(look.keyedAt, state === 'idle' ? 0 : Date.parse(since)) + WAIT.settle;
  if (now < settled) return { do: 'wait', until: settled };
  if (habits.readable && look.draft === null) return blocked('its input box is not showing');
  if (look.draft) return blocked('its input box holds a draft');
  if (habits.shellMode && withPattern(habits.shellMode, (regex) => regex.test(look.frame.lines.join('\n'))))
    return blocked('its input box is in shell mode');
  return paste;
}

/** Once the text may have been written. */
export function afterPaste(scene: Scene, progress: Progress): Step {
  const { entry, habits, look, hostPid } = scene;
  // The host counts writes, which tells what reached the terminal and whether anyone else has typed.
  const writes = entry.before?.hostPid === hostPid ? writesOf(look) - entry.before.writes : undefined;
  if (writes === 0) return { do: 'requeue' };
  if (!habits.readable) return blindly(scene, progress, writes);

  const alone = writes === 1 + progress.enters;
  const match = look.draft ? compareDraft(look.draft, entry.text, habits) : undefined;
  const patient = scene.now >= progress.since + WAIT.draft;
  // A dialog can have taken some of the paste, and someone else can have cut it.
  const untouched = alone && !progress.sawDialog;
  const inBox = match === 'same' || (untouched && (match === 'part' || (match === 'other' && patient)));
  if (entry.entered && hasStarted(scene, progress, inBox)) return { do: 'end', state: 'started' };
  if (inBox) return emptying(scene, progress) ?? busy(look) ?? pressEnter(scene, progress);
  const forestalled = progress.sawDialog && progress.shownAt !== undefined && progress.enters === 0;
  if (entry.entered && !forestalled) return awaitTurn(scene, progress);

  if (look.draft === null) return busy(look) ?? giveUp(scene, progress, 'its input box went away');
  // Text that did show is lost when a start-up dialog restarts the agent, which is then idle with no turn behind it.
  if (!look.draft && progress.sawDialog && (!progress.shownAt || look.status.state === 'idle'))
    return busy(look) ?? swallowed(scene, progress);
  if (!patient) return { do: 'wait', until: progress.since + WAIT.draft };
  if (alone && !look.draft)
    return busy(look) ?? giveUp(scene, progress, 'the text never showed in its input box');
  if (alone) return failed('its input box shows other text, so Enter was not pressed');
  return failed('someone else typed there before Enter was pressed, and may have sent or changed it');
}

/** An agent can report its turn before it has drawn its box empty. */
function emptying({ look, now }: Scene, { enteredAt = -Infinity }: Progress): Wait | undefined {
  const until = enteredAt + WAIT.longestEnter;
  return isWorking(look.status) && now < until ? { do: 'wait', until } : undefined;
}

/** A dialog took the paste, and is gone. */
function swallowed({ now }: Scene, { since }: Progress): Step {
  return now < since + WAIT.draft ? { do: 'wait', until: since + WAIT.draft } : { do: 'requeue' };
}

function hasStarted({ entry, look }: Scene, { sawWork }: Progress, inBox: boolean): boolean {
  const { state, since } = look.status;
  if (since < (entry.entered ?? '')) return false;
  // An agent that is interrupted at once puts the prompt back in the box.
  if (state === 'interrupted') return true;
  if (inBox) return false;
  // A question that hides the box may be one of the agent's own, with the text still behind it.
  if (state === 'question') return look.draft !== null || sawWork === true;
  return isWorking(look.status) || state === 'permission' || state === 'done' || state === 'error';
}

function pressEnter(scene: Scene, progress: Progress): Step {
  const { since, enters, shownAt = scene.now, enteredAt = Math.max(since, shownAt) } = progress;
  const again = Math.min(WAIT.enter * 2 ** Math.max(0, enters - 1), WAIT.longestEnter);
  const due = enteredAt + (scene.entry.entered && progress.enteredAt ? again : scene.habits.enterDelayMs);
  if (scene.now >= since + WAIT.agent)
    return failed('it does not take Enter, and the text is left in its input box');
  return scene.now < due ? { do: 'wait', until: due } : { do: 'enter' };
}

function awaitTurn(scene: Scene, progress: Progress): Step {
  if (!isCommand(scene.entry.text))
    return busy(scene.look) ?? giveUp(scene, progress, 'it took the text, but no turn was seen to start');
  const due = (progress.enteredAt ?? progress.since) + WAIT.command;
  return scene.now < due ? { do: 'wait', until: due } : { do: 'end', state: 'typed' };
}

function giveUp({ now }: Scene, { since }: Progress, reason: string): Step {
  return now < since + WAIT.agent ? { do: 'wait', until: since + WAIT.agent } : failed(reason);
}

/** With no input box to read, Enter is pressed once, and only the count of writes says how far things got. */
function blindly({ entry, habits, look, now }: Scene, progress: Progress, writes: number | undefined): Step {
  if (progress.enters > 0 || (entry.entered && writes === 2)) return { do: 'end', state: 'typed' };
  if (writes !== 1) return failed('something else was typed there before Enter was pressed');
  if (look.status.agent !== null && isAsking(look)) return blocked('a dialog is open');
  const due = progress.since + habits.enterDelayMs;
  return now < due ? { do: 'wait', until: due } : { do: 'enter' };
}
