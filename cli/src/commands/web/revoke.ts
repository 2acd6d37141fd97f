import { MusterError } from '@muster/protocol/errors';
import { defineCommand } from '../../command.ts';
import { Args, Flags } from '../../oclif.ts';
import { note } from '../../output/print.ts';

export default defineCommand({
  summary: 'Shut a browser out, at once',
  examples: {
    'muster web revoke 3fa9c2d1': 'One, by its id in `muster web devices`',
    'muster web revoke --all': 'Every browser, and every link that was not yet used',
  },
  args: { device: Args.string({ description: "The device's id" }) },
  flags: { all: Flags.boolean({ summary: 'Every device and unused link' }) },
  async run({ args, flags }, { connect }) {
    if (Boolean(flags.all) === (args.device !== undefined))
      throw new MusterError('usage', 'Name one device, or give --all. `muster web devices` lists them.');
    const gone = await (await connect()).call('web.revoke', { device: args.device ?? null });
    note(
      gone.length === 0 ? 'No browser was let in.' : `Shut out ${gone.map(({ name }) => name).join(', ')}.`,
    );
  },
});
