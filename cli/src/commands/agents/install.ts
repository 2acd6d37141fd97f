import { join } from 'node:path';
import { installExtension } from '@muster/agents/hooks/gemini';
import { ownBuild } from '@muster/config/builds';
import { defineCommand } from '../../command.ts';
import { Args } from '../../oclif.ts';
import { note } from '../../output/print.ts';

export default defineCommand({
  summary: "Install Muster's optional extension into Gemini CLI",
  description:
    'It brings hooks, which name the conversation and what a dialog asks. It does nothing outside Muster.\nThe other agents get their hooks at each launch, with nothing to install.',
  examples: { 'muster agents install gemini': 'Install it, or bring it up to date' },
  args: { agent: Args.string({ description: 'gemini', options: ['gemini'], required: true }) },
  async run() {
    const folder = installExtension(join(ownBuild().folder, 'hooks'), process.env);
    note(`Installed ${folder}. Gemini sessions that start from now on use it.`);
  },
});
