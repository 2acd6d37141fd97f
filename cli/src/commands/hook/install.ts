import { defineCommand } from '../../command.ts';
import { refuseInsideAgent } from '../../inside-agent.ts';
import { installHook } from '../../setup/install.ts';

export default defineCommand({
  summary: 'Have Claude Code delegate through Muster when it would start an agent itself',
  description:
    "It adds a hook to Claude Code's settings.json that denies a raw `codex exec`, `claude -p` and the like,\nand names the way through Muster.",
  examples: { 'muster hook install': 'Add it, beside your own hooks' },
  async run(_, { home }) {
    await refuseInsideAgent(home, "change an agent's hooks");
    return installHook(home);
  },
});
