import { defineCommand } from '../../command.ts';
import { terminalSize } from '../../launch-session.ts';
import { Args, Flags } from '../../oclif.ts';
import { json } from '../../options.ts';
import { note, print, printJson } from '../../output/print.ts';
import { callerEnv, detach, mode, reference, workspace, WRITE } from '../../workspaces/options.ts';

export default defineCommand({
  summary: 'Hand a workspace to another agent, with the conversation so far',
  examples: {
    'muster workspace handover codex': 'Have Codex go on with the one you are in',
    'muster workspace handover claude login --note "Only review it"': 'Say what you want of the new agent',
  },
  args: { agent: Args.string({ description: 'One of `muster agents`', required: true }), workspace },
  passthrough: 'AGENT-ARGS',
  flags: {
    note: Flags.string({ summary: 'What you ask of the new agent', helpValue: 'TEXT' }),
    mode,
    detach,
    json,
  },
  async run({ args, flags, passthrough }, cli) {
    const start = { agent: args.agent, mode: flags.mode, args: passthrough };
    const request = {
      workspace: reference(args.workspace),
      start,
      note: flags.note,
      env: callerEnv(),
      size: terminalSize(),
    };
    const { session, warnings } = await (await cli.connect()).call('workspaces.handover', request, WRITE);
    warnings.forEach((warning) => note(warning));
    if (flags.json) return printJson(session);
    if (flags.detach || !process.stdin.isTTY || !process.stdout.isTTY) return print(session.id);
    await (await import('../../attach/attach.ts')).attachFromCommand(cli, session);
  },
});
