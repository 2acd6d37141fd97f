import { defineCommand } from '../../command.ts';
import { Args } from '../../oclif.ts';
import { json } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';
import { findSkill } from '../../skills.ts';

export default defineCommand({
  summary: 'Print a skill',
  examples: { 'muster skills get delegate': 'How to hand a task to another agent' },
  args: { name: Args.string({ description: 'One of `muster skills list`', required: true }) },
  flags: { json },
  async run({ args, flags }) {
    const skill = findSkill(args.name);
    return flags.json ? printJson(skill) : print(skill.text.trimEnd());
  },
});
