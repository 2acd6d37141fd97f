import { MusterError } from '@muster/protocol/errors';
import { READ } from '@muster/protocol/patience';
import type { Session } from '@muster/protocol/sessions';
import { type Cli, defineCommand } from '../command.ts';
import { canAsk } from '../confirm.ts';
import { terminalSize } from '../launch-session.ts';
import { Args, Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { note, print, printJson } from '../output/print.ts';
import { shortPath } from '../output/session.ts';
import { sender } from '../sender.ts';
import { askToApprove } from '../workspaces/approval.ts';
import { callerEnv, detach, mode, project, reference, WRITE } from '../workspaces/options.ts';

/** Whether the session ended while it was shown, as opposed to the user leaving it. */
async function show(cli: Cli, session: Session): Promise<boolean> {
  const outcome = await (await import('../attach/attach.ts')).attachFromCommand(cli, session);
  return outcome.kind === 'exited' && outcome.session.id === session.id;
}

export default defineCommand({
  summary: 'Give a piece of work its own branch, worktree and agent',
  description:
    'The worktree goes beside the main checkout, on a new branch from the freshly fetched base.\nThe workspace and its first agent have the same id and name.',
  examples: {
    'muster new "Fix the flaky login test"': 'Start an agent on it, and attach',
    'muster new -d "Add rate limits" --agent codex --template feature':
      'The same with Codex, in the background',
    'muster new "Review this" --branch sam/search --no-agent': "Open a colleague's branch from the remote",
  },
  args: { description: Args.string({ description: 'What is to be done', required: true }) },
  passthrough: 'AGENT-ARGS',
  flags: {
    branch: Flags.string({ summary: 'The branch: a new one, or one that exists here or on the remote' }),
    base: Flags.string({ summary: "The branch to start from, if not the project's", helpValue: 'BRANCH' }),
    agent: Flags.string({ summary: 'One of `muster agents`, if not that of the workspaces.agent setting' }),
    'no-agent': Flags.boolean({ summary: 'Only make the workspace', exclusive: ['agent', 'mode'] }),
    mode,
    template: Flags.string({ char: 't', summary: 'One of `muster project templates`' }),
    name: Flags.string({ summary: "The workspace's name" }),
    mission: Flags.boolean({
      summary: 'Let the new agent ask you questions, and report when it is done',
      exclusive: ['no-agent'],
    }),
    project,
    detach,
    json,
  },
  async run({ args, flags, passthrough }, cli) {
    if (flags['no-agent'] && passthrough.length > 0)
      throw new MusterError(
        'usage',
        'The words after -- are for an agent. Leave them out, or leave out --no-agent.',
      );
    const start = flags['no-agent'] ? null : { agent: flags.agent, mode: flags.mode, args: passthrough };
    const place = { project: reference(flags.project) };
    const bus = await cli.connect();
    const script = canAsk() && (await bus.call('workspaces.setup', place, READ));
    if (script && !script.approved) await askToApprove(bus, place.project, script);

    const { branch, base, template, name, mission } = flags;
    const request = {
      ...place,
      ...args,
      branch,
      base,
      template,
      name,
      start,
      mission,
      sender: sender(),
      env: callerEnv(),
      size: terminalSize(),
    };
    const made = await bus.call('workspaces.create', request, WRITE);
    let { workspace } = made;
    made.warnings.forEach((warning) => note(warning));
    note(`${workspace.name} is on ${workspace.branch}, in ${shortPath(workspace.path)}.`);

    const attaching = !flags.detach && !flags.json && process.stdin.isTTY && process.stdout.isTTY;
    if (made.session && made.session.id !== workspace.id) {
      note(`Setting up in ${made.session.name}.`);
      if (attaching && !(await show(cli, made.session))) return;
      workspace = await (await import('../workspaces/setup.ts')).afterSetup(bus, workspace);
    }
    if (flags.json) printJson(workspace);
    else if (attaching && start) await show(cli, await bus.call('sessions.find', { session: workspace.id }));
    else if (!attaching) print(workspace.id);
  },
});
