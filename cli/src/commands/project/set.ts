import { MusterError } from '@muster/protocol/errors';
import { READ } from '@muster/protocol/patience';
import { defineCommand } from '../../command.ts';
import { refuseInsideAgent } from '../../inside-agent.ts';
import { Flags } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, printJson } from '../../output/print.ts';
import { project, reference } from '../../workspaces/options.ts';

export default defineCommand({
  summary: "Change a project's settings. Empty text clears one",
  examples: {
    'muster project set --setup "npm ci"': 'Install before each new agent starts',
    'muster project set --base develop --subfolder packages/api':
      'Start work from another branch, in one package',
  },
  flags: {
    base: Flags.string({ summary: 'The branch that new work starts from', helpValue: 'BRANCH' }),
    subfolder: Flags.string({
      summary: 'Where agents start, below the top of a worktree',
      helpValue: 'FOLDER',
    }),
    setup: Flags.string({ summary: 'A shell command to run in each new worktree', helpValue: 'COMMAND' }),
    name: Flags.string({ summary: "The project's name" }),
    project,
    json,
  },
  async run({ flags: { json: asJson, project: typed, ...fields } }, { home, connect }) {
    await refuseInsideAgent(home, 'change a project');
    if (Object.keys(fields).length === 0)
      throw new MusterError('usage', 'There is nothing to set. See `muster project set --help`.');
    const changed = await (
      await connect()
    ).call('workspaces.configure', { project: reference(typed), ...fields }, READ);
    if (asJson) return printJson(changed);
    note(`Saved for ${changed.name}.`);
  },
});
