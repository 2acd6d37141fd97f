/** Arguments and flags of the `mission` commands. */
import { Args } from '../oclif.ts';
import { duration } from '../options.ts';

export const mission = Args.string({
  description: "The name, id or branch of the child's workspace",
  required: true,
});

export const timeout = duration({
  summary: 'Exit 124 after this long',
  // Claude Code ends a command after two minutes.
  default: 90_000,
  defaultHelp: async () => '90s',
});
