import { defineCommand } from '../../command.ts';
import { json } from '../../options.ts';
import { printSkills } from '../../output/skills.ts';
import { allSkills } from '../../skills.ts';

export default defineCommand({
  summary: 'List the pages that teach agents to use Muster',
  examples: { 'muster skills list': 'Each page, and when it is of use' },
  flags: { json },
  run: async ({ flags }) => printSkills(allSkills(), flags.json),
});
