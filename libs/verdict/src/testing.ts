/** Scripts for tests: what an agent draws and sends, as a recording. */
import type { StatusRules } from '@muster/agents/status-rules';
import type { CastEvent } from './cast.ts';
import type { Knowledge } from './engine.ts';
import { type Change, replay } from './replay.ts';

export function draw(t: number, lines: string[]): CastEvent {
  return [t, 'o', `\x1b[H\x1b[2J${lines.join('\r\n')}`];
}

export function title(t: number, text: string): CastEvent {
  return [t, 'o', `\x1b]0;${text}\x07`];
}

export function osc7501(t: number, record: string): CastEvent {
  return [t, 'o', `\x1b]7501;${record}\x07`];
}

/** A hook as Claude Code, Codex and Gemini send them, by default of the conversation A. */
export function hook(t: number, name: string, fields: object = {}): CastEvent {
  return [t, 'h', JSON.stringify({ session_id: 'A', hook_event_name: name, ...fields })];
}

/** One event each half second. */
export function repeat(
  from: number,
  to: number,
  event: (t: number, count: number) => CastEvent,
): CastEvent[] {
  return Array.from({ length: (to - from) * 2 }, (_, count) => event(from + count / 2, count));
}

/** Claude Code's screen, with its input box under a transcript. */
export function claudeScreen(transcript: string[], footer = ['  ? for shortcuts'], draft = ''): string[] {
  return [...transcript, '', '─'.repeat(40), `❯ ${draft}`, '─'.repeat(40), ...footer];
}

export function claudeDialog(command: string): string[] {
  const [rule, dashes] = ['─'.repeat(40), '╌'.repeat(40)];
  const choices = [' Do you want to proceed?', ' ❯ 1. Yes', '   2. No', '', ' tab to amend · esc to cancel'];
  return ['❯ Build it', rule, ' Bash command', dashes, ` ${command}`, dashes, ...choices];
}

interface Played {
  changes: Change[];
  /** The states in order, with a space between. */
  states: string;
  /** What is known at the end. */
  known: Knowledge;
}

export function play(rules: StatusRules, events: CastEvent[], { width = 80, duration = 120 } = {}): Played {
  const all: Knowledge[] = [];
  const cast = {
    header: { version: 2, width, height: 30, duration } as const,
    events: events.toSorted(([a], [b]) => a - b),
  };
  const changes = replay(rules, cast, (known) => all.push(known));
  return { changes, states: changes.map(({ state }) => state).join(' '), known: all.at(-1) as Knowledge };
}
