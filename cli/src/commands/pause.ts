import { defineCommand } from '../command.ts';
import { KILL_TIMEOUT_MS } from '../kill-session.ts';
import { json, session } from '../options.ts';
import { note, printJson } from '../output/print.ts';

export default defineCommand({
  summary: 'End a finished agent to free its memory, until it is needed again',
  description: [
    'Attaching, sending or `muster resume` brings it back in its conversation.',
    'It exits 3 for an agent that works or waits for you, or has a draft, a queued prompt or a background job.',
  ].join('\n'),
  examples: {
    'muster pause claude-1': 'Now',
    'muster config set sessions.pause-after 30m': 'Every agent, half an hour after it finishes',
  },
  args: { session },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const bus = await connect();
    const paused = await bus.call('sessions.pause', args, { timeoutMs: KILL_TIMEOUT_MS, repeatable: true });
    return flags.json ? printJson(paused) : note(`${paused.name} is paused.`);
  },
});
