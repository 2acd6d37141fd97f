import * as z from 'zod';
import { Argument, Environment, Id, type Message, Nothing, type Operation, Path, Time } from './define.ts';

export const Size = z.object({ cols: z.int().min(2).max(1000), rows: z.int().min(1).max(500) });
export type Size = z.infer<typeof Size>;

/** Something that a program said about itself in an OSC sequence: a title, progress, its state. */
export const Report = z.object({
  /** Counts up, so that a reader can tell new reports from those it has seen. */
  seq: z.int(),
  code: z.int(),
  data: z.string(),
});
export type Report = z.infer<typeof Report>;

/** What a screen shows, as text. */
export const Frame = Size.extend({
  revision: z.int(),
  lines: z.array(z.string()),
  /** Faint text, as `[row, from, to]` in characters of `lines[row]`. */
  dim: z.array(z.tuple([z.int(), z.int(), z.int()])),
  cursor: z.object({ col: z.int(), row: z.int(), visible: z.boolean() }),
  title: z.string(),
  /** The latest few, oldest first. */
  reports: z.array(Report),
  /** The modes that decide how keys and pastes must be written. */
  keyboard: z.object({
    bracketedPaste: z.boolean(),
    applicationCursor: z.boolean(),
    kittyFlags: z.int(),
    modifyOtherKeys: z.int(),
  }),
  /** The kind of the latest key that was typed, never its text. `seq` counts up. */
  key: z.object({ seq: z.int(), kind: z.enum(['enter', 'escape', 'other']) }).optional(),
});
export type Frame = z.infer<typeof Frame>;

export const Terminal = z.object({
  id: Id,
  /** The program's own. */
  pid: z.int(),
  hostPid: z.int(),
  hostBuild: z.string(),
  /** The command line of the process in the foreground, when that is not the program itself. */
  foreground: z.array(z.string()).nullable(),
  /** How many viewers show it now. */
  viewers: z.int(),
  /** `code` is null when the terminal was lost, as in a reboot, before the program reported one. */
  exit: z.object({ code: z.int().nullable(), time: Time }).nullable(),
});
export type Terminal = z.infer<typeof Terminal>;

export const terminalViews = {
  terminals: { summary: 'Every terminal, running or ended', schema: Terminal },
} satisfies Record<string, Message>;

/** The current host serves `pty.*`, for any terminal. A running terminal serves its own `terminal.*`. */
export const terminalOperations = {
  'pty.spawn': {
    summary: 'Start a program in a new terminal',
    input: z.object({
      id: Id,
      command: z.array(Argument).min(1),
      cwd: Path,
      env: Environment,
      size: Size,
      /** Takes the place of an ended terminal with this id, and keeps its history. */
      again: z.boolean().default(false),
    }),
    output: Terminal,
  },
  'pty.read': {
    summary: "A terminal's screen or history, also after its program has ended",
    input: z.object({
      id: Id,
      source: z.enum(['screen', 'history']),
      /** Keep only this many lines from the end. */
      lines: z.int().positive().optional(),
      /** Keep the screen's colours, as SGR sequences and nothing else. */
      styled: z.boolean().default(false),
    }),
    output: z.object({ lines: z.array(z.string()) }),
  },
  'pty.search': {
    summary: 'Find text, in any letter case, in the history of terminals',
    input: z.object({
      ids: z.array(Id),
      text: z.string().min(1).max(1000),
      limit: z.int().min(1).max(10_000).default(200),
    }),
    output: z.object({
      matches: z.array(z.object({ id: Id, line: z.int(), text: z.string() })),
      truncated: z.boolean(),
    }),
  },
  'pty.remove': {
    summary: 'Delete an ended terminal and its history',
    input: z.object({ id: Id }),
    output: Nothing,
  },
  'terminal.frame': {
    summary: 'What the screen shows now',
    input: z.object({ id: Id }),
    output: Frame,
  },
  'terminal.rows': {
    summary: "The screen's rows, for `pty.read`",
    input: z.object({ id: Id, styled: z.boolean() }),
    output: z.object({ lines: z.array(z.string()) }),
  },
  'terminal.sync': {
    summary: "Bring the terminal's journal up to its screen, also after a full disk or damage",
    input: z.object({ id: Id }),
    output: Nothing,
  },
  'terminal.write': {
    summary: 'Type into a terminal; with `ifRevision`, only if its screen is still that frame',
    input: z.object({ id: Id, data: z.string().max(4 << 20), ifRevision: z.int().optional() }),
    output: z.object({ written: z.boolean() }),
  },
  'terminal.jobs': {
    summary: 'The names of the processes that the program has started apart from its terminal',
    input: z.object({ id: Id }),
    output: z.array(z.string()),
  },
  'terminal.kill': {
    summary: 'End the program and all that it started, politely first',
    input: z.object({ id: Id, graceMs: z.int().min(0).max(60_000) }),
    output: Terminal,
  },
} satisfies Record<string, Operation>;
