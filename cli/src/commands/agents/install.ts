import { defineCommand } from '../../command.ts';
import { Args } from '../../oclif.ts';
import { installGemini } from '../../setup/install.ts';

export default defineCommand({
  summary: "Install Muster's optional extension into Gemini CLI",
  description:
    "It brings hooks, which name the conversation and what a dialog asks, and Muster's MCP server.\nThe other agents get both at each launch, with nothing to install.",
  examples: { 'muster agents install gemini': 'Install it, or bring it up to date' },
  args: { agent: Args.string({ description: 'gemini', options: ['gemini'], required: true }) },
  run: (_, { home }) => installGemini(home),
});
