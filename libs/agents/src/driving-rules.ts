/** How to type to an agent and answer its dialogs. Its input box and its dialogs are found by the status rules. */
import { parseKey } from '@muster/protocol/keys';
import * as z from 'zod';
import { Pattern } from './status-rules.ts';

const KeyName = z.string().refine(parseKey, 'must be a key such as "enter", "y" or "ctrl-c"');
const Keys = z.array(KeyName).max(20);
/** Patterns for an option's label. The first pattern that fits any option counts. */
const Labels = z.array(Pattern).max(20);

export const DrivingRules = z.strictObject({
  /** An Enter that follows a paste sooner than this is taken for a part of it. */
  enterDelayMs: z.int().min(0).max(5000).default(150),
  /** A longer paste would reach the model marked as someone else's words, so a prompt goes in as several. */
  pasteLimit: z.strictObject({ lines: z.int().min(1), characters: z.int().min(10) }).optional(),
  /** What the input box shows in place of a long paste. */
  folded: Pattern.default(String.raw`\[Pasted [^\]]*\]`),
  /** On the screen while the input box takes shell commands. */
  shellMode: Pattern.optional(),
  /** The keys that stop a turn. */
  interrupt: Keys.min(1).default(['escape']),
  /** On a resume it shows its input box before the conversation, and a prompt typed then would go to another. */
  restoresLate: z.boolean().default(false),
  /** The prompt that makes it go on after a failed turn. */
  continue: z.string().min(1).max(1000).default('continue'),

  /** The option that allows this once, the one that refuses, and the one that opens a field for free text. */
  allow: Labels.default([String.raw`^(Yes|Allow once)$`]),
  deny: Labels.default([String.raw`^No\b`]),
  other: Labels.default([]),
  /** For a dialog with no such option, such as `[y/N]`. */
  allowKeys: Keys.default([]),
  denyKeys: Keys.default(['escape']),
  /** Whether an option's number chooses it. Otherwise the arrow keys go to it, and Enter chooses. */
  numberKeys: z.boolean().default(false),
  /** How long a dialog that has just opened ignores keys. */
  dialogDelayMs: z.int().min(0).max(5000).default(500),
});
export type DrivingRules = z.output<typeof DrivingRules>;
export type DrivingRulesInput = z.input<typeof DrivingRules>;
