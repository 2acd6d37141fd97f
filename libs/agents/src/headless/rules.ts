/** How an agent runs as a task: with no terminal, in a throwaway home, with its prompt on standard input. */
import { Argument, Environment } from '@muster/protocol/define';
import * as z from 'zod';

const Word = Argument.min(1, 'must not be empty');
const HomePath = Word.regex(/^(?!\/|(.*\/)?\.\.(\/|$))/, 'must be a path below the home folder');
const Words = z.array(Word).default([]);

/** A file of the agent's that is copied into the task's home. */
const LoginFile = z.strictObject({
  path: HomePath,
  /** The variable that moves it, and its path below the folder which that names. */
  moved: z.tuple([Word, Word]).optional(),
  /** Of JSON or TOML, only these keys, which leaves the user's hooks and servers behind. `a.b` is a key in a key. */
  keys: z.array(Word).optional(),
  /** Its presence means a subscription, if it holds this text. */
  subscription: z.string().optional(),
});
export type LoginFile = z.output<typeof LoginFile>;

export const HeadlessRules = z.strictObject({
  /** They turn off its questions and its own sandbox, which cannot start inside Muster's. */
  args: z.array(Argument).default([]),
  env: Environment.default({}),
  /** What it prints. With `text`, all of it is the answer. */
  events: z.enum(['claude', 'codex', 'gemini', 'opencode', 'cursor', 'text']).default('text'),
  /** The flag that takes a model. */
  model: Word.optional(),
  /** Its models: a list, the arguments that print one, or `codex` to ask Codex's server. */
  models: z.union([z.array(Word), z.strictObject({ args: z.array(Word) }), z.literal('codex')]).default([]),
  /** What a caller may add: a flag, a flag and a space for one with a value, or also how that value starts. */
  allow: Words,
  /** Its maker's API. */
  hosts: Words,
  /** The caller's variables that it gets. A `*` at the end stands for any ending. */
  variables: Words,
  /** Those of them that hold a key, which is used even beside a subscription. */
  billed: Words,
  files: z.array(LoginFile).default([]),
  /** More files for the task's home, as text by their paths. */
  extras: z.record(HomePath, z.string()).default({}),
  /** Who can say how much of the subscription is used, besides the agent's own sessions. */
  windows: z.literal('codex').optional(),
});
export type HeadlessRules = z.output<typeof HeadlessRules>;
