import type { Bus } from '@muster/bus/client';
import { isMusterError, MusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import { STATES } from '@muster/protocol/states';
import { defineCommand } from '../command.ts';
import { Args, Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { note, print, printJson } from '../output/print.ts';
import { describeResumed, type Resumed, resumeSession } from '../resume-session.ts';
import { waitFor } from '../waiting.ts';

/** An agent takes a core or more while it starts. The next one starts when it is ready, or after this long. */
const STAGGER_MS = 3000;
const STARTED = STATES.filter((state) => state !== 'starting');

/** One that cannot be resumed does not hold up the rest. */
async function resumeAll(bus: Bus, sessions: Session[]): Promise<Resumed[]> {
  const resumed: Resumed[] = [];
  const goOn = (error: unknown): undefined => {
    if (!isMusterError(error)) throw error;
    note(error.message);
  };
  for (const { id } of sessions) {
    const starting = resumed.filter(({ kind }) => kind === 'agent').slice(-1);
    await Promise.allSettled([waitFor(bus, starting, { goals: STARTED }, { timeoutMs: STAGGER_MS })]);
    const session = await resumeSession(bus, { session: id }).catch(goOn);
    if (session) note(describeResumed(session));
    if (session) resumed.push(session);
  }
  return resumed;
}

export default defineCommand({
  summary: 'Start a session again, in its own conversation, and attach to it',
  description: [
    'It can be paused, exited, or dismissed and in `muster history`. It keeps its folder, flags and mode.',
    "If its conversation is in doubt, the agent's own list opens in a terminal. Otherwise it exits 3 and says why.",
  ].join('\n'),
  examples: {
    'muster resume claude-1': 'Start one, and attach to it',
    'muster resume --all': 'After a reboot: every paused agent and shell, one after another',
    'muster resume claude-1 --fresh': 'The same launch, with a new conversation',
  },
  args: { session: Args.string({ description: "A session's name or id" }) },
  flags: {
    all: Flags.boolean({ summary: 'Every paused agent and shell', exclusive: ['fresh', 'conversation'] }),
    detach: Flags.boolean({ char: 'd', summary: 'Do not attach; print the id' }),
    conversation: Flags.string({ summary: "Open this one, by the agent's own id", helpValue: 'ID' }),
    fresh: Flags.boolean({ summary: 'Begin a new conversation', exclusive: ['conversation'] }),
    json,
  },
  async run({ args: { session }, flags: { all = false, detach, conversation, fresh, json: asJson } }, cli) {
    if (all === (session !== undefined))
      throw new MusterError('usage', 'Name one session, or pass --all. `muster history` lists them.');
    const bus = await cli.connect();
    if (session !== undefined) {
      const attaching = Boolean(!detach && !asJson && process.stdin.isTTY && process.stdout.isTTY);
      const resumed = await resumeSession(bus, { session, conversation, fresh, picker: attaching });
      if (asJson) return printJson(resumed);
      note(describeResumed(resumed));
      if (attaching) await (await import('../attach/attach.ts')).attachFromCommand(cli, resumed);
      else print(resumed.id);
      return 0;
    }

    const paused = (await bus.call('sessions.list', {}, { repeatable: true })).filter(
      ({ state }) => state === 'paused',
    );
    const wanted = paused.filter(({ kind }) => kind !== 'command');
    const resumed = await resumeAll(bus, wanted);
    for (const { name } of paused.filter(({ kind }) => kind === 'command'))
      note(`${name} stays paused: a command runs again only when you name it.`);
    if (paused.length === 0) note('No session is paused.');
    if (asJson) printJson(resumed);
    return resumed.length < wanted.length ? 1 : 0;
  },
});
