/** What is particular to an agent. The built-in ones and those of agents.toml have the same form. */
import { Argument, Environment } from '@muster/protocol/define';
import * as z from 'zod';
import { DrivingRules } from './driving-rules.ts';
import { HeadlessRules } from './headless/rules.ts';
import { StatusRules } from './status-rules.ts';

export const AgentId = z
  .string()
  .regex(
    /^[a-z][a-z0-9-]{0,31}$/,
    'must be up to 32 lower-case letters, digits and dashes, the first a letter',
  );

const Word = Argument.min(1, 'must not be empty');
const Arguments = z.array(Argument);

/** Arguments with a place for one value. */
const template = (slot: string): typeof Arguments =>
  Arguments.refine((args) => args.some((arg) => arg.includes(slot)), `must hold ${slot}`);

const Prompt = z.union(
  [template('{prompt}'), z.enum(['typed', 'stdin']), z.strictObject({ variable: Word })],
  {
    error: 'must be arguments that hold {prompt}, "typed", "stdin" or { variable = "NAME" }',
  },
);

const Brief = z.union(
  [template('{brief}'), z.enum(['prompt', 'codex']), z.strictObject({ variable: Word })],
  {
    error: 'must be arguments that hold {brief}, "prompt", "codex" or { variable = "NAME" }',
  },
);

const Mcp = z.union([template('{config}'), z.enum(['codex', 'opencode', 'none'])], {
  error: 'must be arguments that hold {config}, "codex", "opencode" or "none"',
});

/** A preset for permissions and sandboxing. */
const Mode = z.strictObject({
  summary: z.string().default(''),
  args: Arguments.default([]),
  env: Environment.default({}),
});
export type Mode = z.output<typeof Mode>;

export const Manifest = z.strictObject({
  id: AgentId,
  label: Word,
  /** The program: a name on PATH or a path. Of several, the first that is there. */
  command: z.union([Word.transform((name) => [name]), z.array(Word).min(1)], {
    error: 'must be the name or path of a program, or a list of them',
  }),
  args: Arguments.default([]),
  env: Environment.default({}),
  /** The names that it has in `ps`, where they are not the command's. */
  processes: z.array(Word).optional(),
  /** How the first prompt goes in. */
  prompt: Prompt.default('typed'),
  /** How a project's brief goes in. */
  brief: Brief.default('prompt'),
  /** How it is given Muster's MCP server for one launch. */
  mcp: Mcp.default('none'),
  /** Whose list of trusted folders it keeps, if a worktree has to be told that its main checkout is on it. */
  trust: z.enum(['gemini', 'none']).default('none'),
  /** The arguments that reopen one conversation. */
  resume: template('{id}').optional(),
  /** The arguments that begin a conversation under an id of Muster's choice, for an agent that may never name one. */
  begin: template('{id}').optional(),
  /** The arguments that open its own list of conversations. */
  picker: Arguments.optional(),
  /** Its flags that choose a conversation or give a prompt, which a resume leaves out. `--flag=` takes a value. */
  once: z.array(Word).default([]),
  /** Which of the formats that Muster can read its transcripts have. */
  transcript: z.enum(['claude', 'codex', 'gemini', 'opencode']).optional(),
  modes: z.record(AgentId, Mode).default({}),
  /** The caller's variables that say where conversations are kept, and so are stored for resume. */
  remember: z.array(Word).default([]),
  /** Which of Muster's hooks it understands. */
  hooks: z.enum(['claude', 'codex', 'gemini', 'opencode', 'none']).default('none'),
  /** The arguments that print its version. Without them it is never run to find out. */
  version: Arguments.optional(),
  /** The oldest and the newest release that Muster is tested with. */
  verified: z.tuple([Word, Word]).optional(),
  /** The command that installs it. */
  install: Word.optional(),
  status: StatusRules,
  driving: DrivingRules.prefault({}),
  /** Without it, the agent takes no tasks. */
  headless: HeadlessRules.optional(),
});
export type Manifest = z.output<typeof Manifest>;
export type ManifestInput = z.input<typeof Manifest>;
