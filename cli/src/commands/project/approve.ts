import { MusterError } from '@muster/protocol/errors';
import { READ } from '@muster/protocol/patience';
import { defineCommand } from '../../command.ts';
import { refuseInsideAgent } from '../../inside-agent.ts';
import { canAsk } from '../../confirm.ts';
import { Flags } from '../../oclif.ts';
import { note } from '../../output/print.ts';
import { askToApprove } from '../../workspaces/approval.ts';
import { project, reference } from '../../workspaces/options.ts';

export default defineCommand({
  summary: "Read the repository's .muster/setup.sh, and allow that exact text to run",
  examples: { 'muster project approve': 'Show the script, and ask' },
  flags: { yes: Flags.boolean({ char: 'y', summary: 'Do not ask' }), project },
  async run({ flags }, { home, connect }) {
    await refuseInsideAgent(home, 'approve a script');
    const [bus, where] = [await connect(), reference(flags.project)];
    const script = await bus.call('workspaces.setup', { project: where }, READ);
    if (!script)
      throw new MusterError(
        'not-found',
        "There is no .muster/setup.sh here, or the project's own --setup takes its place.",
      );
    if (script.approved) return note(`${script.path} is already approved.`);
    if (!flags.yes && !canAsk())
      throw new MusterError(
        'refused',
        `There is no terminal to ask on. Read ${script.path}, then pass --yes.`,
      );
    note((await askToApprove(bus, where, script, flags.yes)) ? 'Approved.' : 'Not approved.');
  },
});
