import { removeExtension } from '@muster/agents/hooks/gemini';
import { defineCommand } from '../../command.ts';
import { Args } from '../../oclif.ts';
import { note } from '../../output/print.ts';

export default defineCommand({
  summary: "Remove Muster's optional extension from Gemini CLI",
  examples: { 'muster agents uninstall gemini': 'Remove it' },
  args: { agent: Args.string({ description: 'gemini', options: ['gemini'], required: true }) },
  async run() {
    note(removeExtension(process.env) ? 'Removed the extension.' : 'The extension is not installed.');
  },
});
