import { defineCommand } from '../command.ts';
import { json, occupant, session } from '../options.ts';
import { print, printJson } from '../output/print.ts';
import { describePrompt, followPrompt } from '../sending.ts';

/** A paused session is resumed within the call. */
const CONTINUE_TIMEOUT_MS = 60_000;

export default defineCommand({
  summary: 'Tell an agent whose turn failed or was interrupted to go on',
  description:
    'It goes ahead of the queue. After a usage limit, `send.continue-after-limit` does this by itself.',
  examples: { 'muster continue api': 'After an API error' },
  args: { session },
  flags: { occupant, json },
  async run({ args, flags }, { connect }) {
    const bus = await connect();
    const request = {
      session: args.session,
      occupant: flags.occupant,
      env: process.env as Record<string, string>,
    };
    const taken = await bus.call('sessions.continue', request, { timeoutMs: CONTINUE_TIMEOUT_MS });
    const prompt = await followPrompt(bus, taken, 'settled');
    return flags.json ? printJson(prompt) : print(describePrompt(prompt));
  },
});
