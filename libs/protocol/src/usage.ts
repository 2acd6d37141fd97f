import * as z from 'zod';
import { Time } from './define.ts';

/** `input` leaves out what was read from the cache, and `output` includes reasoning. */
export const Tokens = z.object({ input: z.number(), cached: z.number(), output: z.number() });
export type Tokens = z.infer<typeof Tokens>;

/** One of a subscription's limits, such as that of five hours. */
export const UsageWindow = z.object({
  minutes: z.number(),
  usedPercent: z.number(),
  resetsAt: Time.nullable(),
});
export type UsageWindow = z.infer<typeof UsageWindow>;

/** What an agent says that its conversation has used. */
export const Usage = z.object({
  model: z.string().nullable(),
  /** The tokens in the latest request, and how many would fit. */
  contextTokens: z.number().nullable(),
  contextWindow: z.number().nullable(),
  tokens: Tokens,
  windows: z.array(UsageWindow),
});
export type Usage = z.infer<typeof Usage>;
