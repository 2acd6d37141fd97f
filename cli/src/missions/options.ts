/** Arguments and flags of the `mission` commands. */
import { Args } from '../oclif.ts';
import { duration } from '../options.ts';

export const mission = Args.string({
  description: "The name, id or branch of the child's workspace",
  required: true,
});

export const timeout = duration({ summary: 'Exit 124 after this long; 90s by default' });

/** Claude Code ends a command after two minutes. */
export const deadlineIn = (milliseconds = 90_000): number => Date.now() + milliseconds;
