/** How an agent's signals are read. This is plain data, so a user can write it in TOML. */
import { messageOf } from '@muster/protocol/errors';
import { STATES } from '@muster/protocol/states';
import * as z from 'zod';

/** In a pattern `^` and `$` are the ends of a line, and `\A` and `\z` those of the whole text. */
export function compilePattern(pattern: string): RegExp {
  const anchors: Record<string, string> = { '\\A': '(?<![^])', '\\z': '(?![^])' };
  return new RegExp(
    pattern.replace(/\\./g, (escape) => anchors[escape] ?? escape),
    'gmu',
  );
}

export const Pattern = z
  .string()
  .max(2000)
  .superRefine((pattern, context) => {
    try {
      compilePattern(pattern);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) });
    }
  });

const CLAIMS = [
  'working',
  'permission',
  'question',
  'done',
  'interrupted',
  'error',
  /** A clean slate, as after `/clear`. */
  'idle',
  /** No turn is running, but the signal cannot tell how the last one ended. */
  'rest',
  /** The input box shows, which it also does during a turn. */
  'ready',
  /** The signal takes back what it said. */
  'unknown',
] as const;
export type Claim = (typeof CLAIMS)[number];

const Rule = z.strictObject({
  /** Shown by `muster explain`. */
  id: z.string().min(1).max(64),
  state: z.enum(CLAIMS),
  /** The rule holds only in these states. */
  during: z.array(z.enum(STATES)).optional(),
  /** A weak rule gives way while the terminal still says `working`. */
  weak: z.boolean().optional(),
});

const TitleRule = Rule.extend({ match: Pattern });

const ScreenRule = TitleRule.extend({
  /** The text to match, by the input box that `prompt` finds. `no-prompt` is the screen while it has none. */
  where: z.enum(['screen', 'above-prompt', 'below-prompt', 'no-prompt']).default('screen'),
  /**
   * More patterns for the same text, of which the last match counts. These and `match` give the detail through
   * groups named `tool`, `command`, `question`, `options` and `message`.
   */
  detail: z.array(Pattern).default([]),
  /** The state stays as it is until the screen has said this for so long. */
  afterMs: z.int().min(0).max(10_000).optional(),
});

/** `when` has a pattern for each dotted path. `*` in a path is any item of a list; what is missing is empty. */
const FieldRule = Rule.extend({ when: z.record(z.string(), Pattern) });

const HookRule = FieldRule.partial({ state: true }).extend({
  /**
   * Hooks that name another conversation come from a nested run, and are ignored, unless the rule says:
   * - `switch`: the agent moved to that conversation;
   * - `prompt`: the same, if a prompt was just submitted in this terminal.
   *
   * `leave` is for the agent's own conversation: the next one to speak takes its place.
   */
  conversation: z.enum(['switch', 'prompt', 'leave']).optional(),
});

/** Dotted paths into a hook's payload. The first that has a value counts. */
const Paths = z.array(z.string()).default([]);

/** The Program Status Protocol. A record with an `id` is about a part of the program, such as a subagent. */
export const OSC_7501_RULES: z.input<typeof FieldRule>[] = [
  { id: 'osc-working', when: { id: '^$', state: '^working$' }, state: 'working' },
  { id: 'osc-auth', when: { id: '^$', state: '^blocked$', kind: '^auth$' }, state: 'error' },
  { id: 'osc-permission', when: { id: '^$', state: '^blocked$', kind: '^permission$' }, state: 'permission' },
  { id: 'osc-blocked', when: { id: '^$', state: '^blocked$' }, state: 'question' },
  { id: 'osc-done', when: { id: '^$', state: '^done$' }, state: 'done' },
  { id: 'osc-error', when: { id: '^$', state: '^error$' }, state: 'error' },
  { id: 'osc-idle', when: { id: '^$', state: '^idle$' }, state: 'rest' },
  { id: 'osc-clear', when: { id: '^$', state: '^clear$' }, state: 'unknown' },
];

/** In each list the first rule that matches counts. With no rule for `working`, output and silence decide. */
export const StatusRules = z.strictObject({
  /** Finds the input box; the last match counts. Its group `draft` is what has been typed. */
  prompt: Pattern.optional(),
  /** What to take out of the draft, such as a border or a placeholder. Faint text is always taken out. */
  notDraft: Pattern.optional(),
  screen: z.array(ScreenRule).max(100).default([]),
  title: z.array(TitleRule).max(100).default([]),
  /** Its group `topic` is the agent's own name for its work, in the title. */
  topic: Pattern.optional(),
  osc7501: z.array(FieldRule).max(100).prefault(OSC_7501_RULES),
  hooks: z.array(HookRule).max(100).default([]),
  hookFields: z
    .strictObject({
      conversation: Paths,
      transcript: Paths,
      tool: Paths,
      command: Paths,
      question: Paths,
      options: Paths,
      message: Paths,
      errorCode: Paths,
    })
    .prefault({}),
  /** The state after a turn when no signal says how it ended. */
  ending: z.enum(['idle', 'done', 'interrupted']).default('idle'),
  /** How long the input box must stay before the agent has started. Some draw it ahead of a start-up dialog. */
  startupMs: z.int().min(0).max(10_000).default(0),
  /** How long after an answer `working` is believed. Some agents flash it on their way to stopping. */
  answerMs: z.int().min(0).max(10_000).default(0),
  /** Take Enter on a draft as the start of a turn, for an agent that can be slow to show one. */
  enterStartsTurn: z.boolean().default(false),
});
export type StatusRules = z.output<typeof StatusRules>;
