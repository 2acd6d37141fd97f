import * as z from 'zod';
import { Argument, Environment, Id, type Message, Nothing, type Operation, Path, Time } from './define.ts';
import { Status } from './status.ts';
import { Size } from './terminal.ts';
import { printable } from './text.ts';
import { Usage } from './usage.ts';

export const SessionName = z
  .string()
  .min(1, 'must not be empty')
  .max(64, 'must be at most 64 characters')
  .refine((name) => name === printable(name).trim(), 'must be one line, with no space at either end')
  .refine((name) => !/^-|:/.test(name), 'must not start with "-" or hold ":"');

export const Session = Status.extend({
  id: Id,
  name: z.string(),
  machine: Id,
  /** The program's name, such as `claude` or `bash`. Its arguments may hold a prompt, and stay private. */
  program: z.string(),
  /** What it was started as. */
  kind: z.enum(['agent', 'command', 'shell']),
  /** The preset for permissions that its agent was launched with, if that is known. */
  mode: z.string().optional(),
  cwd: z.string(),
  created: Time,
  /** Null once the program has ended. */
  pid: z.int().nullable(),
  hostPid: z.int().nullable(),
  exitCode: z.int().nullable(),
  /** Null for a program whose transcript cannot be read, or says nothing yet. */
  usage: Usage.nullable(),
});
export type Session = z.infer<typeof Session>;

/** A session's name or id. */
export const SessionRef = z.string().min(1).max(200);

export const Program = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('agent'),
    agent: z.string().max(200),
    prompt: Argument.max(1 << 20).optional(),
    /** One of the manifest's presets for permissions and sandboxing. */
    mode: z.string().max(200).optional(),
    args: z.array(Argument).default([]),
  }),
  z.object({ kind: z.literal('command'), command: z.array(Argument).min(1) }),
  z.object({ kind: z.literal('shell') }),
]);
export type Program = z.infer<typeof Program>;

export const sessionViews = {
  sessions: { summary: 'The roster', schema: Session },
} satisfies Record<string, Message>;

const Named = z.object({ session: Id, name: z.string() });

export const sessionEvents = {
  'session.started': {
    summary: 'A session was launched',
    schema: Named.extend({ agent: z.string().nullable(), cwd: z.string() }),
  },
  'session.renamed': { summary: 'A session got a new name', schema: Named.extend({ previous: z.string() }) },
  'session.dismissed': { summary: 'A session left the roster', schema: Named },
} satisfies Record<string, Message>;

export const sessionOperations = {
  'sessions.launch': {
    summary: 'Start an agent, a command or a shell',
    input: z.object({
      program: Program,
      /** An id that was promised beforehand, as a workspace's is to its first agent. */
      id: Id.optional(),
      name: SessionName.optional(),
      /** The folder that the user chose. */
      cwd: Path.optional(),
      /** Where the caller is, and its variables. Without one, the session gets a login shell's. */
      caller: z.object({ cwd: Path, env: Environment }).optional(),
      /** Variables to add, which are kept with the session. */
      env: Environment.default({}),
      size: Size.default({ cols: 120, rows: 40 }),
    }),
    output: Session,
  },
  'sessions.list': {
    summary: 'Every session, most urgent first',
    input: Nothing,
    output: z.array(Session),
  },
  'sessions.find': {
    summary: 'One session. `prefix` also accepts the start of a name or id, for callers that change nothing',
    input: z.object({ session: SessionRef, prefix: z.boolean().default(false) }),
    output: Session,
  },
  'sessions.rename': {
    summary: 'Give a session a new name',
    input: z.object({ session: SessionRef, name: SessionName }),
    output: Session,
  },
  'sessions.kill': {
    summary: "End a session's program and all that it started. Its output stays",
    input: z.object({ session: SessionRef }),
    output: Session,
  },
  'sessions.dismiss': {
    summary: 'Take an ended session off the roster and delete its output',
    input: z.object({ session: SessionRef }),
    output: Session,
  },
} satisfies Record<string, Operation>;
