import { didYouMean, MusterError } from '@muster/protocol/errors';
import { hasEnded, REPORTABLE_STATES } from '@muster/protocol/states';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../command.ts';
import { Args, Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { printJson } from '../output/print.ts';

export default defineCommand({
  summary: 'Tell Muster what state a program is in',
  description:
    'The state stands until the next report or a change in another signal. docs/status.md does the same with curl.',
  examples: {
    'muster report question "Deploy to production?"': 'From a script that waits for you',
    'muster report done --session build': 'For another session',
  },
  args: {
    state: Args.string({ description: `One of ${REPORTABLE_STATES.join(', ')}`, required: true }),
    message: Args.string({ description: 'What is asked, or what happened' }),
  },
  flags: { session: Flags.string({ summary: 'The session; by default the one that this runs in' }), json },
  async run({ args, flags }, { connect }) {
    const state = REPORTABLE_STATES.find((known) => known === args.state.toLowerCase());
    if (!state) {
      const next =
        didYouMean(args.state, REPORTABLE_STATES) || ` Use one of ${REPORTABLE_STATES.join(', ')}.`;
      throw new MusterError('usage', `"${printable(args.state)}" is not a state to report.${next}`);
    }
    const session = flags.session ?? process.env.MUSTER_SESSION;
    if (!session) throw new MusterError('usage', 'This is not a Muster session. Name one with --session.');
    const bus = await connect();
    // A session's first command can run before the roster lists it.
    const { id } = flags.session
      ? await bus.call('sessions.find', { session }, { repeatable: true })
      : { id: session };
    const status = await bus.call('status.report', { id, state, message: args.message });
    if (hasEnded(status.state))
      throw new MusterError('refused', `${printable(session)} has ended, so its state stays.`);
    if (flags.json) printJson(status);
  },
});
