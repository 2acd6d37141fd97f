import { MusterError } from '@muster/protocol/errors';
import { defineCommand } from '../command.ts';
import { Args, Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { note, printJson } from '../output/print.ts';

const MAX_INPUT_BYTES = 1 << 20;
const EXAMPLE = '{"message": "Deployed", "title": "web"}';

interface Message {
  text: string;
  title?: string;
  session?: string;
}

const usage = (cause: string): MusterError =>
  new MusterError('usage', `${cause} Pipe in JSON such as ${EXAMPLE}.`);

async function readInput(input: NodeJS.ReadStream): Promise<string> {
  if (input.isTTY) throw new MusterError('usage', 'Standard input is a terminal. Pipe the message in.');
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of input as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_INPUT_BYTES)
      throw new MusterError('usage', 'The input is over 1 MB. Send less, as with `tail`.');
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function parseMessage(input: string): Message {
  let fields: Record<string, unknown>;
  try {
    fields = Object(JSON.parse(input));
  } catch {
    throw usage('The input is not JSON.');
  }
  const field = (name: string): string | undefined => {
    const value = fields[name] ?? undefined;
    if (value === undefined || typeof value === 'string') return value;
    throw usage(`"${name}" is not a string.`);
  };
  const text = field('message') ?? field('text') ?? field('body');
  if (text === undefined) throw usage('The input has no "message".');
  return { text, title: field('title'), session: field('session') };
}

export default defineCommand({
  summary: 'Send yourself an alert from any script',
  description: 'It goes to the feed, and to each channel that takes the kind `message`.',
  examples: {
    'make; muster notify "make ended with $?"': 'After a long job',
    [`echo '${EXAMPLE}' | muster notify --stdin-json`]: 'From a hook or another program',
  },
  args: {
    text: Args.string({
      description: 'The message, or - for standard input; the first 1,000 characters are kept',
    }),
  },
  flags: {
    title: Flags.string({ summary: 'A heading for it' }),
    session: Flags.string({ summary: 'The session that it is about; by default the one that this runs in' }),
    'stdin-json': Flags.boolean({
      summary: 'Read `message`, `title` and `session` from JSON',
      default: false,
    }),
    json,
  },
  async run({ args, flags }, { connect }) {
    if (flags['stdin-json'] === (args.text !== undefined))
      throw new MusterError('usage', 'Give either a message or --stdin-json, as in `muster notify "Built"`.');
    const given = args.text === undefined || args.text === '-' ? await readInput(process.stdin) : args.text;
    const { text, ...rest }: Message = flags['stdin-json'] ? parseMessage(given) : { text: given };
    if (!text.trim()) throw new MusterError('usage', 'The message is empty. Give some text.');
    const bus = await connect();
    const named = flags.session ?? rest.session;
    const found =
      named === undefined
        ? undefined
        : await bus.call('sessions.find', { session: named }, { repeatable: true });
    const session = found?.id ?? (process.env.MUSTER_SESSION || undefined);
    const alert = await bus.call('notify.send', {
      text: text.slice(0, 100_000),
      title: flags.title ?? rest.title,
      session,
    });
    if (flags.json) printJson(alert);
    else if (alert.ended) note('You are typing in its session, so it went only to `muster activity`.');
  },
});
