import { untrusted } from '@muster/protocol/quoting';
import * as z from 'zod';
import { ask, awaitNews, newsOf, stillActive, tell } from '../../missions/calls.ts';
import { toJson } from '../../output/print.ts';
import { describePrompt, insist } from '../../sending.ts';
import { defineTool, patience, waitSeconds } from '../tool.ts';

const mission = z.string().describe("The name or id of the child's workspace");
const text = z.string();

export const missionTools = {
  mission_ask: defineTool({
    description: 'On a mission, ask whoever started you, and wait for the reply.',
    input: { text, wait_seconds: waitSeconds },
    async run({ wait_seconds: seconds, ...rest }, call) {
      const { reply } = await ask(
        await call.connect(),
        { ...rest, sender: call.sender },
        patience(seconds, call),
      );
      if (!reply) return 'No reply yet. Call again with the same text, which waits on the same question.';
      return untrusted(`the ${reply.from}'s reply`, reply.text);
    },
  }),

  mission_complete: defineTool({
    description: 'End your mission, with what you did or why you could not. Ending your turn does not.',
    input: { text },
    async run(said, { connect, sender }) {
      await insist(await connect(), 'workspaces.complete', { ...said, sender });
      return 'The mission is complete.';
    },
  }),

  mission_wait: defineTool({
    description: 'Wait for a question or a result from the agents that you started on missions.',
    input: { mission: mission.optional(), wait_seconds: waitSeconds },
    readOnly: true,
    async run({ wait_seconds: seconds, ...rest }, call) {
      const request = { ...rest, sender: call.sender };
      const { news, active } = await awaitNews(await call.connect(), request, patience(seconds, call));
      if (news.length > 0)
        return untrusted('from the agents that you started', news.flatMap(newsOf).join('\n'));
      return active.length > 0
        ? `${stillActive(active)} Call again to go on waiting.`
        : 'No mission of yours is active.';
    },
  }),

  mission_reply: defineTool({
    description: "Answer your child's question.",
    input: { mission, text, question: z.int().optional().describe('Its number, if several are open') },
    async run(said, { connect, sender }) {
      const { answers } = await (await connect()).call('workspaces.reply', { ...said, sender });
      return `Question ${answers} has its reply.`;
    },
  }),

  mission_tell: defineTool({
    description: 'Give your child more to do, as a prompt that waits until it is free.',
    input: { mission, text },
    run: async (said, { connect, sender }) =>
      describePrompt(await tell(await connect(), { ...said, sender })),
  }),

  mission_list: defineTool({
    description: 'Your missions, with their open questions and results.',
    input: {},
    readOnly: true,
    async run(_, { connect, sender }) {
      const all = await insist(await connect(), 'workspaces.missions', { sender });
      if (all.length === 0) return 'You have no mission.';
      return untrusted('your missions', all.map((each) => toJson(each)).join('\n'));
    },
  }),
};
