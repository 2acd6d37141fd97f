import { didYouMean, MusterError } from '@muster/protocol/errors';
import { printableLines } from '@muster/protocol/text';
import { defineCommand } from '../command.ts';
import { Flags } from '../oclif.ts';
import { duration, json, moment, sessions } from '../options.ts';
import { print, printJson } from '../output/print.ts';
import { type Goal, GOALS, waitFor } from '../waiting.ts';

const goals = Flags.custom<Goal[]>({
  helpValue: 'STATE[,STATE]',
  parse: async (text) =>
    text.split(',').map((word) => {
      const goal = GOALS.find((known) => known === word.trim().toLowerCase());
      if (goal) return goal;
      throw new MusterError(
        'usage',
        `"${word}" is not a state.${didYouMean(word, GOALS) || ` Use ${GOALS.join(', ')}.`}`,
      );
    }),
});

export default defineCommand({
  summary: 'Wait until sessions reach a state, reply, or show some text',
  description: `The states are ${GOALS.join(', ')}.\nIt prints each session that got there, or for a reply what it said.\nIt exits 1 if one ends first, and 124 if the time runs out.`,
  examples: {
    'muster wait claude-1 --for done,needs-you': 'Until the turn ends or the agent asks something',
    'muster wait api web --for permission --any': 'Until the first of two asks',
    'muster wait claude-1 --for reply': 'Print its next reply',
    'muster wait server --text "listening on" --timeout 30s': 'Until a line shows',
  },
  args: { session: sessions },
  flags: {
    for: goals({ summary: 'Any of these states', exactlyOne: ['for', 'text'] }),
    text: Flags.string({ summary: 'This text, on the screen or in the history' }),
    since: moment({
      summary: 'With --for reply: a reply counts from then, and not from now',
      dependsOn: ['for'],
    }),
    timeout: duration({ summary: 'Give up after this long; never by default' }),
    any: Flags.boolean({ summary: 'The first session is enough', exclusive: ['all'] }),
    all: Flags.boolean({ summary: 'Every session must get there (the default)' }),
    json,
  },
  async run({ args, flags }, { connect }) {
    // An empty variable in a script must not end the wait at once.
    if (flags.text === '') throw new MusterError('usage', '--text is empty. Give the text to wait for.');
    const bus = await connect();
    const targets = await Promise.all(
      args.session.map((session) =>
        bus.call('sessions.find', { session, prefix: true }, { repeatable: true }),
      ),
    );
    const condition = flags.for ? { goals: flags.for, since: flags.since } : { text: flags.text ?? '' };
    const arrived = await waitFor(bus, targets, condition, { any: flags.any, timeoutMs: flags.timeout });
    if (flags.json) return printJson(arrived);
    for (const { name, state, reply } of arrived) {
      if (!reply) print(`${name} ${state}`);
      else print([...(targets.length > 1 ? [`${name} replied:`] : []), printableLines(reply.text)]);
    }
  },
});
