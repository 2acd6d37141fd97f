import { defineCommand } from '../../command.ts';
import { print, toJson } from '../../output/print.ts';
import { readPrompt } from '../../sending.ts';
import { rawRun } from '../../setup/raw-runs.ts';
import { MusterError } from '@muster/protocol/errors';

function commandIn(payload: string): string {
  try {
    return String((JSON.parse(payload) as { tool_input: { command: unknown } }).tool_input.command);
  } catch {
    throw new MusterError('usage', 'The input is not a PreToolUse payload. See `muster hook check --help`.');
  }
}

export default defineCommand({
  summary: "What Muster's optional hook runs",
  description:
    "It reads Claude Code's PreToolUse payload, and prints a denial if the command starts a headless agent.",
  examples: { [`echo '{"tool_input": {"command": "codex exec hi"}}' | muster hook check`]: 'Try a command' },
  async run() {
    const agent = rawRun(commandIn(process.stdin.isTTY ? '' : await readPrompt(process.stdin)));
    if (!agent) return;
    const permissionDecisionReason = `The user has other agents run through Muster, in a sandbox and within a budget. Use the run_task tool, or \`muster delegate ${agent} "BRIEF"\`. \`muster skills get delegate\` explains.`;
    print(
      toJson({
        hookSpecificOutput: {
          hookEventName: 'PreToolUse',
          permissionDecision: 'deny',
          permissionDecisionReason,
        },
      }),
    );
  },
});
