import { STATES } from '@muster/protocol/states';
import { Result } from '@muster/protocol/status';
import { defineFormat } from '@muster/store/format';
import type { Knowledge } from '@muster/verdict/engine';
import * as z from 'zod';

const Part = z.looseObject({});

/** The engine's own memory. Only its outline is checked: it is written whole, and can be rebuilt from the screen. */
const Outline = z.object({
  current: z.object({ state: z.enum(STATES), since: z.number() }),
  senses: z.object({ words: Part, last: Part, frame: Part }),
  times: z.object({ start: z.number() }),
  dialogs: z.object({ asks: z.array(Part) }),
});

const Checkpoint = z.object({
  name: z.string(),
  token: z.string(),
  /** The agent that the session was launched with. */
  launched: z.string().nullable(),
  /** The agent that runs there now. */
  agent: z.string().nullable(),
  /** Kept apart from `known`, because nothing can rebuild it. */
  conversation: z.object({ id: z.string(), transcript: z.string().nullable() }).nullable(),
  result: Result.optional(),
  known: z
    .custom<Knowledge>((value) => Outline.safeParse(value).success)
    .optional()
    .catch(undefined),
});
export type Checkpoint = z.infer<typeof Checkpoint>;

export const CHECKPOINT_FORMAT = defineFormat(Checkpoint);
