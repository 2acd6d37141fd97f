import { defineCommand } from '../../command.ts';
import { Args } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note } from '../../output/print.ts';
import { printSkills } from '../../output/skills.ts';
import { allSkills, searchSkills } from '../../skills.ts';

export default defineCommand({
  summary: 'Find the skill for a question',
  examples: { 'muster skills search have codex review this': 'The best page comes first' },
  args: { words: Args.string({ description: 'What you want to do', required: true, multiple: true }) },
  flags: { json },
  async run({ args, flags }) {
    const found = searchSkills(allSkills(), args.words.join(' '));
    if (found.length === 0) note('No skill matches. `muster skills list` shows them all.');
    printSkills(found, flags.json);
  },
});
