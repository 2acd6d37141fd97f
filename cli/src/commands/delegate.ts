import { MusterError } from '@muster/protocol/errors';
import { defineCommand } from '../command.ts';
import { refuseInsideAgent } from '../inside-agent.ts';
import { Args, Flags } from '../oclif.ts';
import { duration, json } from '../options.ts';
import { note, print, printJson } from '../output/print.ts';
import { readPrompt } from '../sending.ts';
import { followTask, printOutcome } from '../tasks/follow.ts';
import { callerEnv, reference, WRITE } from '../workspaces/options.ts';

export default defineCommand({
  summary: 'Hand a task to an agent, which does it in a sandbox, on a copy of your checkout',
  description:
    'The answer goes to standard output, and the steps to standard error. Nothing is merged: see `muster task apply`.\nThe task goes on if this command is ended. It exits 3 past a budget, and 124 when the task runs out of time.',
  examples: {
    'muster delegate codex "Write tests for src/parse.ts"': 'Wait for the answer and the branch',
    'muster delegate other --read-only "Is the locking in store.ts right?"': 'A second opinion',
    'muster delegate claude -d --network - < brief.md':
      'A long prompt, with package registries, in the background',
  },
  args: {
    agent: Args.string({
      description: 'An agent, an alias, or `other` for any but the one that asks',
      required: true,
    }),
    prompt: Args.string({ description: 'What to do, or - to read it from standard input', required: true }),
  },
  passthrough: "The agent's own arguments, of those that `muster task targets` lists",
  flags: {
    model: Flags.string({ char: 'm', summary: "A model, in place of the agent's default" }),
    network: Flags.boolean({ summary: 'Let it reach the package registries' }),
    'read-only': Flags.boolean({ summary: 'Let it change nothing' }),
    timeout: duration({ summary: 'How long it may run, in place of tasks.timeout' }),
    cwd: Flags.string({ summary: 'A folder of the checkout to start from', helpValue: 'FOLDER' }),
    force: Flags.boolean({ summary: 'Pass the budgets. Refused from inside an agent' }),
    detach: Flags.boolean({ char: 'd', summary: "Do not wait; print the task's id" }),
    quiet: Flags.boolean({ char: 'q', summary: 'Do not show the steps' }),
    json,
  },
  async run({ args, flags, passthrough }, { home, connect }) {
    if (process.env.MUSTER_TASK)
      throw new MusterError('refused', 'A task cannot delegate. Do the work yourself.');
    if (flags.force) await refuseInsideAgent(home, 'pass a budget');
    const { model, network, force, timeout: timeoutMs, 'read-only': readOnly } = flags;
    if (timeoutMs !== undefined && (timeoutMs < 1000 || timeoutMs > 86_400_000))
      throw new MusterError('usage', '--timeout must be from 1s to 1d.');
    const request = {
      target: args.agent,
      prompt: args.prompt === '-' ? await readPrompt(process.stdin) : args.prompt,
      cwd: reference(flags.cwd === undefined || flags.cwd.startsWith('/') ? flags.cwd : `./${flags.cwd}`),
      env: callerEnv(),
      args: passthrough,
    };
    const bus = await connect();
    const task = await bus.call(
      'tasks.run',
      { ...request, model, network, force, timeoutMs, readOnly },
      WRITE,
    );
    if (flags.detach) return flags.json ? printJson(task) : print(task.id);
    if (!flags.quiet)
      note(`Task ${task.id} is ${task.state === 'queued' ? 'queued for' : 'with'} ${task.agent}.`);
    printOutcome(await followTask(bus, task.id, flags.quiet ? { quiet: true } : {}), flags.json);
  },
});
