import type { Bus } from '@muster/bus/client';
import type { Reply } from '@muster/protocol/conversation';
import type { Prompt } from '@muster/protocol/driving';
import { MusterError } from '@muster/protocol/errors';
import { newId } from '@muster/protocol/ids';
import { assertPromptFits, isPending } from '@muster/protocol/prompts';
import { printableLines } from '@muster/protocol/text';
import { defineCommand } from '../command.ts';
import { Args, Flags } from '../oclif.ts';
import { duration, json, occupant, session } from '../options.ts';
import { note, print, printJson } from '../output/print.ts';
import { describePrompt, followPrompt, insist, readPrompt, roundUntil } from '../sending.ts';

async function replyTo(bus: Bus, prompt: Prompt, deadline: number): Promise<Reply> {
  const asked = { session: prompt.session, since: prompt.entered ?? prompt.created, prompted: true };
  do {
    const { reply } = await insist(
      bus,
      'sessions.reply',
      { ...asked, waitMs: roundUntil(deadline) },
      deadline,
    );
    if (reply) return reply;
  } while (Date.now() < deadline);
  throw new MusterError(
    'timeout',
    `Timed out: ${prompt.name} has the prompt, but has not replied. \`muster ls\` shows if it needs you.`,
  );
}

export default defineCommand({
  summary: 'Give an agent a prompt',
  description: [
    'It is typed only into an empty input box, never into a dialog. Until then it waits in a queue.',
    'The first word printed is `started`, `queued`, or `typed` where no turn can be seen to start.',
    'It exits 3 if the prompt is refused, and 124 if the time runs out.',
  ].join('\n'),
  examples: {
    'muster send api "Run the tests"': 'Now, or as soon as the agent is free',
    'git diff | muster send reviewer --wait': 'Send standard input, and print the reply',
    'muster send api "Deploy" --no-queue': 'Now or not at all',
    'muster send api "Fix the build" --id build-812': 'Once, however often this is run',
    'muster send shell-1 "npm test" --to-shell': 'Have a shell run a command',
  },
  args: {
    session,
    text: Args.string({ description: 'The prompt, up to 1 MB. Without it, or with -, standard input' }),
  },
  flags: {
    wait: Flags.boolean({ summary: 'Print the reply to this prompt' }),
    timeout: duration({ summary: 'Stop waiting after this long; never by default' }),
    'no-queue': Flags.boolean({ summary: 'Exit 3 if it cannot be typed now' }),
    'to-shell': Flags.boolean({
      summary: 'Let it be run as a command: in a shell, or when it starts with !',
    }),
    unguarded: Flags.boolean({ summary: 'Send to an agent whose dialogs Muster cannot see' }),
    id: Flags.string({ summary: 'Your name for this prompt. A repeat with the same one sends nothing' }),
    occupant,
    json,
  },
  async run({ args, flags }, { connect }) {
    const text = args.text === undefined || args.text === '-' ? await readPrompt(process.stdin) : args.text;
    assertPromptFits(Buffer.byteLength(text));
    const deadline = Date.now() + (flags.timeout ?? Infinity);
    const bus = await connect();
    const request = {
      session: args.session,
      text,
      prompt: flags.id ?? newId(),
      occupant: flags.occupant,
      queue: !flags['no-queue'],
      toShell: flags['to-shell'],
      unguarded: flags.unguarded,
      env: process.env as Record<string, string>,
      waitMs: roundUntil(deadline),
    };
    const taken = await insist(bus, 'sessions.send', request, deadline);
    const settled = await followPrompt(bus, taken, request.queue ? 'settled' : 'ended', deadline);
    if (!flags.wait) return flags.json ? printJson(settled) : print(describePrompt(settled));

    if (isPending(settled)) note(describePrompt(settled));
    const sent = await followPrompt(bus, settled, 'ended', deadline);
    const reply = await replyTo(bus, sent, deadline);
    return flags.json ? printJson({ ...sent, reply }) : print(printableLines(reply.text));
  },
});
