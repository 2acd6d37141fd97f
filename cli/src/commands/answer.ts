import { MusterError } from '@muster/protocol/errors';
import { readChoice } from '@muster/protocol/prompts';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../command.ts';
import { Args, Flags } from '../oclif.ts';
import { json, occupant, session } from '../options.ts';
import { print, printJson } from '../output/print.ts';

/** Longer than the service tries, so that its account of a failure arrives. */
const ANSWER_TIMEOUT_MS = 30_000;

export default defineCommand({
  summary: "Answer an agent's open dialog",
  description:
    '`allow` allows this once, never always. The first answer wins, and a later one exits 3.\n`muster ls --json` has the options and the id of the dialog under `detail`.',
  examples: {
    'muster answer api allow': 'Let it run the command',
    'muster answer api deny "Use the staging database"': 'Refuse, and say why',
    'muster answer api 2': 'Choose the second option',
    'muster answer api "SQLite, in memory"': 'Answer a question in your own words',
    'muster answer api allow --dialog mbx41k2c': 'Only if that dialog is still the open one',
  },
  args: {
    session,
    choice: Args.string({ description: "allow, deny, an option's number or label, or text", required: true }),
    reason: Args.string({ description: 'With deny: what the agent is told' }),
  },
  flags: {
    text: Flags.boolean({ summary: 'Take CHOICE as text, even if it is a number, "allow" or "deny"' }),
    dialog: Flags.string({ summary: 'Refuse unless this dialog is the open one', helpValue: 'ID' }),
    occupant,
    json,
  },
  async run({ args, flags }, { connect }) {
    const choice = flags.text ? ({ kind: 'text', text: args.choice } as const) : readChoice(args.choice);
    if (args.reason !== undefined && choice.kind !== 'deny')
      throw new MusterError('usage', 'Only deny takes a reason. Put an answer of several words in quotes.');
    const request = {
      session: args.session,
      choice: choice.kind === 'deny' ? { ...choice, reason: args.reason } : choice,
      dialog: flags.dialog,
      occupant: flags.occupant,
    };
    const answered = await (
      await connect()
    ).call('sessions.answer', request, { timeoutMs: ANSWER_TIMEOUT_MS });
    if (flags.json) return printJson(answered);
    print(printable(`${answered.name}: ${answered.asked} → ${answered.answer}`));
  },
});
