import * as z from 'zod';

/** Claude Code and Gemini CLI start a command with a slash, and Codex a skill with a dollar. A plugin's has a prefix. */
const COMMAND = /^\s*[/$](?:[\w-]+:)?([\w-]+)(?:\s|$)/;

const Invocation = z.union([
  z.object({ prompt: z.string() }).transform(({ prompt }) => prompt),
  z
    .object({ tool_name: z.literal('Skill'), tool_input: z.object({ skill: z.string() }) })
    .transform(({ tool_input: { skill } }) => `/${skill}`),
]);

/** The name of the command or skill that a hook's payload starts, whether the user or the agent chose it. */
export function invokedCommand(payload: Uint8Array): string | undefined {
  const { data: text = '' } = Invocation.safeParse(JSON.parse(new TextDecoder().decode(payload)));
  return COMMAND.exec(text)?.[1]?.toLowerCase();
}
