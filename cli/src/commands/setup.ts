import { defineCommand } from '../command.ts';
import { refuseInsideAgent } from '../inside-agent.ts';
import { Flags } from '../oclif.ts';
import { openQuestions } from '../setup/questions.ts';
import { walkThrough } from '../setup/walk.ts';

export default defineCommand({
  summary: 'Go through agents, budgets, MCP, skills and the optional hook',
  description:
    'Muster works without it. Each answer prints the command that does the same, and it is safe to run again.\n`muster uninstall` takes back all that it adds to your files.',
  examples: {
    'muster setup': 'Answer a few questions',
    'muster setup --yes': 'Add everything, and keep the settings',
  },
  flags: { yes: Flags.boolean({ char: 'y', summary: 'Ask nothing, and accept every offer' }) },
  async run({ flags }, { home }) {
    await refuseInsideAgent(home, 'set Muster up');
    return walkThrough(home, flags.yes ? undefined : openQuestions());
  },
});
