import * as z from 'zod';
import { Environment, type Operation } from './define.ts';

export const Agent = z.object({
  id: z.string(),
  label: z.string(),
  /** Its program, or null when it is not installed. */
  path: z.string().nullable(),
  /** The command that installs it. */
  install: z.string().nullable(),
  /** Null unless versions were asked for and it gave one. */
  version: z.string().nullable(),
  /** The oldest and the newest release that Muster is tested with, or null for an unverified agent. */
  verified: z.tuple([z.string(), z.string()]).nullable(),
  /** Says that the installed release is outside those. */
  warning: z.string().nullable(),
  /** `optional` hooks need an extension that is not installed. */
  hooks: z.enum(['on', 'optional', 'none']),
  modes: z.array(z.object({ name: z.string(), summary: z.string() })),
});
export type Agent = z.infer<typeof Agent>;

export const agentOperations = {
  'sessions.agents': {
    summary: 'The agents that Muster knows, and the mistakes in agents.toml',
    input: z.object({
      /** The caller's variables, for its PATH. Without them, a login shell's. */
      env: Environment.optional(),
      /** Ask each installed agent for its version, which can take 15 seconds. */
      versions: z.boolean().default(false),
    }),
    output: z.object({
      agents: z.array(Agent),
      problems: z.array(
        z.object({ agent: z.string().nullable(), line: z.int().nullable(), message: z.string() }),
      ),
    }),
  },
} satisfies Record<string, Operation>;
