import { printable } from '@muster/protocol/text';
import { defineCommand } from '../command.ts';
import { json, session } from '../options.ts';
import { print, printJson } from '../output/print.ts';
import { age, LOOKS, stateLabel } from '../output/session.ts';
import { style } from '../output/style.ts';
import { table } from '../output/table.ts';

const SILENT =
  'Hooks are silent: the agent was launched with them, and none has fired. Check that curl is installed, and that its settings do not turn hooks off.';

export default defineCommand({
  summary: 'Say why a session is in its state',
  description: 'docs/status.md describes the signals. To report a wrong state, use `muster record`.',
  examples: { 'muster explain claude-1': 'What each signal last said, and which one decided' },
  args: { session },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const bus = await connect();
    const found = await bus.call(
      'sessions.find',
      { session: args.session, prefix: true },
      { repeatable: true },
    );
    const explanation = await bus.call('status.explain', { id: found.id }, { repeatable: true });
    const { status, why, signals, lastHook, hooksSilent, problem } = explanation;
    if (flags.json) return printJson({ id: found.id, name: found.name, ...explanation });

    const state = style[LOOKS[status.state].tone](stateLabel({ ...found, ...status }));
    const rows = signals.map(({ source, says, rule, since }) => [
      source === status.source ? '→' : '',
      source,
      says,
      printable(rule),
      `${age(since)} ago`,
    ]);
    const hooks = hooksSilent
      ? style.yellow(SILENT)
      : lastHook
        ? `The last hook fired ${age(lastHook)} ago.`
        : 'No hook has fired.';
    print([
      `${style.bold(found.name)}: ${state} for ${age(status.since)}, by the rule ${printable(status.rule)} (${status.source})`,
      ...(status.detail ? [status.detail.text] : []),
      why,
      '',
      ...(rows.length > 0
        ? [...table([['', 'SIGNAL', 'SAYS', 'RULE', 'SINCE'].map(style.dim), ...rows]), '']
        : []),
      hooks,
      ...(problem ? [style.yellow(problem)] : []),
    ]);
  },
});
