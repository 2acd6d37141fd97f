import { defineCommand } from '../../command.ts';
import { installSkills } from '../../setup/install.ts';

export default defineCommand({
  summary: "Copy the skills to your agents' own folders, where they find them unasked",
  description:
    'They go to ~/.claude/skills and ~/.agents/skills. A page that you have edited is left as it is.',
  examples: { 'muster skills install': 'Install them, or bring them up to date' },
  run: (_, { home }) => installSkills(home),
});
