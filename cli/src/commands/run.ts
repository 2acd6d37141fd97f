import { resolve } from 'node:path';
import { MusterError } from '@muster/protocol/errors';
import type { Program } from '@muster/protocol/sessions';
import type { Size } from '@muster/protocol/terminal';
import { defineCommand } from '../command.ts';
import { launchSession } from '../launch-session.ts';
import { Args, Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { note, print, printJson } from '../output/print.ts';

const size = Flags.custom<Size>({
  helpValue: '120x40',
  async parse(text) {
    const [, cols, rows] = /^(\d+)x(\d+)$/i.exec(text) ?? [];
    if (!cols) throw new MusterError('usage', `"${text}" is not columns by rows, such as 120x40.`);
    return { cols: Number(cols), rows: Number(rows) };
  },
});

const variable = Flags.custom<Record<string, string>>({
  helpValue: 'NAME=VALUE',
  async parse(text) {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (!name) throw new MusterError('usage', `"${text}" is not NAME=VALUE.`);
    return { [name]: value };
  },
});

function programOf(
  { agent, prompt }: { agent?: string; prompt?: string },
  words: string[],
  mode?: string,
): Program {
  if (agent !== undefined) return { kind: 'agent', agent, prompt, mode, args: words };
  if (mode)
    throw new MusterError('usage', '--mode is for agents. Name one, as in `muster run claude --mode plan`.');
  return words.length > 0 ? { kind: 'command', command: words } : { kind: 'shell' };
}

export default defineCommand({
  summary: 'Start an agent, a command or a shell, and attach to it',
  description:
    'It runs in the current folder. An agent started from the home folder gets a scratch folder instead.\nIf the program ends while you are attached, its exit code is passed on.\nWithout a terminal, it starts in the background as with -d.',
  examples: {
    'muster run claude': 'Start Claude Code here',
    'muster run -d codex "Fix the flaky login test" --name login': 'Start Codex on a task, in the background',
    'muster run claude -- --model opus': "Pass the agent's own arguments",
    'muster run -- npm run dev': 'Run any command',
    'muster run': 'Open a shell',
  },
  args: {
    agent: Args.string({ description: 'One of `muster agents`' }),
    prompt: Args.string({ description: 'Its first prompt' }),
  },
  passthrough: 'COMMAND OR AGENT-ARGS',
  flags: {
    detach: Flags.boolean({ char: 'd', summary: 'Do not attach; print the new id' }),
    name: Flags.string({ summary: "The session's name" }),
    cwd: Flags.string({ summary: 'The folder to run in', helpValue: 'FOLDER' }),
    env: variable({ summary: 'Add a variable; repeat for more', multiple: true, multipleNonGreedy: true }),
    mode: Flags.string({ summary: "One of the agent's presets for permissions and sandboxing" }),
    size: size({ summary: "The terminal's size until someone attaches" }),
    json,
  },
  async run({ args, flags, passthrough }, cli) {
    const program = programOf(args, passthrough, flags.mode);
    const bus = await cli.connect();
    const session = await launchSession(bus, {
      program,
      name: flags.name,
      cwd: flags.cwd === undefined ? undefined : resolve(flags.cwd),
      env: Object.assign({}, ...(flags.env ?? [])),
      size: flags.size,
    });
    if (!flags.cwd && session.cwd !== process.cwd())
      note(`${session.name} works in ${session.cwd}. --cwd picks another folder.`);
    if (flags.json) return printJson(session);
    if (flags.detach || !process.stdin.isTTY || !process.stdout.isTTY) return print(session.id);
    const outcome = await (await import('../attach/attach.ts')).attachFromCommand(cli, session);
    if (outcome.kind === 'exited' && outcome.session.id === session.id) return outcome.exitCode ?? 1;
    return 0;
  },
});
