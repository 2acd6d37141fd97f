import { Manifest } from '@muster/agents/manifest';
import { NO_USAGE } from '@muster/agents/transcripts/tally';
import { Environment, Id, Time } from '@muster/protocol/define';
import { Program } from '@muster/protocol/sessions';
import { Size } from '@muster/protocol/terminal';
import { Tokens, Usage } from '@muster/protocol/usage';
import { defineFormat } from '@muster/store/format';
import * as z from 'zod';

/** What is kept of a session. Its state and its process come from the services that own them. */
export const SessionRecord = z.object({
  id: Id,
  name: z.string(),
  /** Without its first prompt. */
  program: Program,
  /** The program's name, for listings. */
  label: z.string(),
  cwd: z.string(),
  /** Only what the user added. The caller's own environment is never stored. */
  env: Environment,
  size: Size,
  created: Time,
  /** The preset that its agent was launched with, by name or by its arguments. */
  mode: z.string().optional(),
  /** The caller's variables that the manifest lists under `remember`. */
  remembered: Environment.optional(),
  /** Where the agent keeps its conversations, if Muster can read them. */
  transcripts: z.object({ format: Manifest.shape.transcript.unwrap(), folder: z.string() }).optional(),
  /** The conversation that it is in now. */
  conversation: z.object({ id: z.string(), transcript: z.string().nullable() }).optional(),
  /** The conversation that its process began in, if that was known beforehand. */
  launchedIn: z.string().optional(),
  /** Whether it may have had a turn there. If not, nothing is lost by beginning anew. */
  prompted: z.boolean().optional(),
  /** After a resume: the letters that the screen shows once the conversation is loaded. */
  restoring: z.object({ words: z.array(z.string()), until: z.number() }).optional(),
  /** The agent's last title for its work. */
  topic: z.string().optional(),
  /** The start of the conversation's first prompt, which stands in the history where there is no title. */
  opening: z.string().optional(),
  /** What the first `counted` bytes of its transcript add up to. */
  tally: z
    .object({ usage: Usage, last: z.object({ key: z.string().optional(), request: Tokens }).optional() })
    .optional(),
  counted: z.int().optional(),
  statusLine: Usage.pick({ model: true, contextWindow: true, windows: true }).optional(),
});
export type SessionRecord = z.infer<typeof SessionRecord>;

export function usageOf({ tally, statusLine }: SessionRecord): Usage | null {
  if (!statusLine) return tally?.usage ?? null;
  return { ...(tally?.usage ?? NO_USAGE), ...statusLine };
}

export const RECORD_FORMAT = defineFormat(SessionRecord);
