import { isMusterError, MusterError } from '@muster/protocol/errors';
import { newId } from '@muster/protocol/ids';
import { READ } from '@muster/protocol/patience';
import { relayed, untrusted } from '@muster/protocol/quoting';
import type { Session } from '@muster/protocol/sessions';
import { REPORTABLE_STATES } from '@muster/protocol/states';
import * as z from 'zod';
import { toJson } from '../../output/print.ts';
import { describePrompt, insist } from '../../sending.ts';
import { pagesOf } from '../../transcript.ts';
import { GOALS, waitFor } from '../../waiting.ts';
import { callerEnv } from '../../workspaces/options.ts';
import { defineTool, paragraphs, waitMs, waitSeconds } from '../tool.ts';

const session = z.string().describe("A session's name or id");
/** The end of a long text is the part that matters. */
const MAX_READ = 50_000;

function lineOf({ id, name, agent, state, since, needsYou, cwd, topic, detail }: Session): string {
  return toJson({ id, name, agent, state, since, needsUser: needsYou, cwd, topic, detail: detail?.text });
}

export const sessionTools = {
  list_sessions: defineTool({
    description: "Muster's sessions and their states, most urgent first.",
    input: {},
    readOnly: true,
    async run(_, { connect, sender }) {
      const all = await insist(await connect(), 'sessions.list', {});
      if (all.length === 0) return 'There are no sessions.';
      return paragraphs(
        sender.session && `Yours is ${sender.session}.`,
        untrusted('the sessions, with what their programs say of themselves', all.map(lineOf).join('\n')),
      );
    },
  }),

  read_session: defineTool({
    description: "A session's screen, the lines that scrolled off it too, or its agent's conversation.",
    input: {
      session,
      source: z.enum(['screen', 'history', 'transcript']).default('screen'),
      last: z.int().min(1).max(2000).default(100).describe('How many lines or turns, from the end'),
    },
    readOnly: true,
    async run({ session: named, source, last }, { connect }) {
      const bus = await connect();
      const { id } = await insist(bus, 'sessions.find', { session: named, prefix: true });
      const lines: string[] = [];
      if (source !== 'transcript')
        lines.push(...(await bus.call('pty.read', { id, source, lines: last }, READ)).lines);
      else
        for await (const { turns } of pagesOf(bus, { session: id, last, follow: false }))
          lines.push(...turns.map(({ role, text }) => `${role}: ${text}`));
      const text = lines.join('\n').trimEnd();
      return paragraphs(
        text.length > MAX_READ && 'The start is left out.',
        untrusted(`the ${source} of session ${id}`, text.slice(-MAX_READ)),
      );
    },
  }),

  wait_session: defineTool({
    description: 'Wait until a session is in one of some states, replies, or shows some text.',
    input: {
      session,
      until: z.array(z.enum(GOALS)).min(1).default(['done', 'idle', 'needs-you']),
      text: z.string().min(1).optional().describe('Wait for this text instead'),
      wait_seconds: waitSeconds,
    },
    readOnly: true,
    async run({ session: named, until: goals, text, wait_seconds: seconds }, { connect }) {
      const bus = await connect();
      const find = (): Promise<Session> => insist(bus, 'sessions.find', { session: named, prefix: true });
      const timeoutMs = waitMs(seconds);
      const [arrived] = await waitFor(bus, [await find()], text ? { text } : { goals }, { timeoutMs }).catch(
        (error: unknown) => (isMusterError(error, 'timeout') ? [] : Promise.reject(error)),
      );
      return paragraphs(
        arrived ? 'It got there.' : 'Not yet. Call again to go on waiting.',
        untrusted('from that session', paragraphs(lineOf(arrived ?? (await find())), arrived?.reply?.text)),
      );
    },
  }),

  notify: defineTool({
    description:
      'Send the user an alert, which may reach their phone. Muster already tells them when you finish or ask.',
    input: { text: z.string(), title: z.string().optional() },
    async run(message, { connect, sender }) {
      await (await connect()).call('notify.send', { ...message, session: sender.session });
      return "It is in the user's feed, and goes to the channels that they chose.";
    },
  }),

  report: defineTool({
    description: 'Say what state your own session is in, with a line for the user.',
    input: { state: z.enum(REPORTABLE_STATES), message: z.string().optional() },
    async run(said, { connect, sender: { session: id } }) {
      if (!id) throw new MusterError('usage', 'This is not a Muster session. Use notify.');
      const { state } = await (await connect()).call('status.report', { ...said, id });
      return `Your session shows as ${state}.`;
    },
  }),
};

export const sendPrompt = defineTool({
  description:
    "Give another session's agent a prompt. It waits until that agent is free, and answers no dialog.",
  input: { session, text: z.string().regex(/\S/, 'must not be empty') },
  async run({ session: named, text }, { connect, sender, settings }) {
    if (!settings()['mcp.send-prompt'])
      throw new MusterError('refused', 'The user has turned this tool off (mcp.send-prompt).');
    const from = sender.session ? `the agent in session ${sender.session}` : 'another agent';
    const request = { session: named, text: relayed(from, text), prompt: newId(), env: callerEnv() };
    return describePrompt(await insist(await connect(), 'sessions.send', request));
  },
});
