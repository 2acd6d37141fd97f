/** What an agent's waiting hook prints to answer a dialog. Whatever has no such form is answered with keys. */
import type { Choice } from '@muster/protocol/driving';
import * as z from 'zod';
import type { Manifest } from '../manifest.ts';

export interface Decision {
  output: string;
  /** The answer in words. */
  answer: string;
  /** Whether a denial's reason goes with it. */
  withReason: boolean;
}

/** Gives nothing for a choice that the hook cannot make. */
export type Decide = (choice: Choice) => Decision | undefined;

const ClaudeRequest = z.object({
  tool_name: z.string(),
  tool_input: z.looseObject({}),
  /** Muster holds no subagent's hook, which could keep its dialog from being drawn. */
  agent_id: z.undefined().optional(),
});
const OneQuestion = z.tuple([
  z.object({
    question: z.string(),
    options: z.array(z.object({ label: z.string() })),
    multiSelect: z.literal(false).optional(),
  }),
]);

function claudeSays(answer: string, decision: object): Decision {
  const output = JSON.stringify({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } });
  return { output, answer, withReason: true };
}

function answerQuestion(input: Record<string, unknown>, choice: Choice): Decision | undefined {
  const [asked] = OneQuestion.safeParse(input.questions).data ?? [];
  if (!asked || (choice.kind !== 'option' && choice.kind !== 'text')) return undefined;
  const labels = asked.options.map(({ label }) => label);
  const answer =
    choice.kind === 'option'
      ? labels[choice.number - 1]
      : (labels.find((label) => label.toLowerCase() === choice.text.toLowerCase()) ?? choice.text);
  if (answer === undefined) return undefined;
  return claudeSays(answer, {
    behavior: 'allow',
    updatedInput: { ...input, answers: { [asked.question]: answer } },
  });
}

function claude(payload: unknown): Decide | undefined {
  const request = ClaudeRequest.safeParse(payload).data;
  if (!request) return undefined;
  return (choice) => {
    // With no reason the turn ends, as it does after "No" at the keyboard.
    if (choice.kind === 'deny')
      return claudeSays('deny', {
        behavior: 'deny',
        message: choice.reason || 'The user said no.',
        interrupt: !choice.reason,
      });
    if (request.tool_name === 'AskUserQuestion') return answerQuestion(request.tool_input, choice);
    // A plan's options also choose the mode that follows.
    const plain = choice.kind === 'allow' && request.tool_name !== 'ExitPlanMode';
    return plain ? claudeSays('allow', { behavior: 'allow' }) : undefined;
  };
}

const opencode: Decide = ({ kind }) =>
  kind === 'allow' || kind === 'deny'
    ? { output: kind === 'allow' ? 'once' : 'reject', answer: kind, withReason: false }
    : undefined;

/** Codex draws its dialog only after its hook has ended, and Gemini's hooks cannot answer. */
export function decider(hooks: Manifest['hooks'], payload: unknown): Decide | undefined {
  if (hooks === 'claude') return claude(payload);
  return hooks === 'opencode' ? opencode : undefined;
}
