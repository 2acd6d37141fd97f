import { MusterError } from '@muster/protocol/errors';
import { PHASES } from '@muster/protocol/phases';
import { defineCommand } from '../../command.ts';
import { Flags } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, printJson } from '../../output/print.ts';
import { reference, workspace } from '../../workspaces/options.ts';

export default defineCommand({
  summary: 'Say what a workspace is for and where it stands. Empty text clears a field',
  examples: {
    'muster workspace set --blocker "Needs a key for staging"': 'Mark the one you are in as blocked',
    'muster workspace set login --blocker "" --next "Ask for review"': 'Clear that, and note what comes next',
  },
  args: { workspace },
  flags: {
    purpose: Flags.string({ summary: 'What it is for', helpValue: 'TEXT' }),
    summary: Flags.string({ summary: 'What has been done', helpValue: 'TEXT' }),
    next: Flags.string({ summary: 'The next step', helpValue: 'TEXT' }),
    blocker: Flags.string({ summary: 'What is in the way', helpValue: 'TEXT' }),
    phase: Flags.option({
      summary: 'auto follows its agents and its changes',
      options: ['auto', ...PHASES] as const,
    })(),
    json,
  },
  async run({ args, flags: { json: asJson, ...fields } }, { connect }) {
    if (Object.keys(fields).length === 0)
      throw new MusterError('usage', 'There is nothing to set. See `muster workspace set --help`.');
    const changed = await (
      await connect()
    ).call('workspaces.update', { workspace: reference(args.workspace), ...fields });
    if (asJson) return printJson(changed);
    note(`Saved. The phase of ${changed.name} is ${changed.phase}.`);
  },
});
