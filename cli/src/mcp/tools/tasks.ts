import { resolve } from 'node:path';
import { MusterError } from '@muster/protocol/errors';
import { READ } from '@muster/protocol/patience';
import { untrusted } from '@muster/protocol/quoting';
import { isActive } from '@muster/protocol/task-states';
import type { TaskDetail } from '@muster/protocol/tasks';
import { revealedLines } from '@muster/protocol/text';
import * as z from 'zod';
import { toJson } from '../../output/print.ts';
import { inRounds, insist, type Patience } from '../../sending.ts';
import { callerEnv } from '../../workspaces/options.ts';
import { type Call, defineTool, paragraphs, patience, waitSeconds } from '../tool.ts';

const task = z.string().describe("A task's id");
/** With the note on the rest, this fits in what `untrusted` passes on. */
const PATCH_PAGE = 50_000;

function nextStep(detail: TaskDetail): string {
  const { id, work, sensitiveFiles } = detail;
  if (isActive(detail)) return 'It has not ended. Call wait_task.';
  if (!work) return 'It changed no file.';
  if (work.state === 'applied') return 'Its work has been applied.';
  const review = 'Nothing is merged yet. Review it with get_task and patch: true.';
  return sensitiveFiles.length > 0
    ? `${review} It has sensitive files, so ask the user to run \`muster task apply ${id}\`.`
    : `${review} \`muster task apply ${id}\` brings it in.`;
}

/** Muster's own facts stand apart from all that the task could have worded, names of files and hosts included. */
function describe(detail: TaskDetail): string {
  const { id, agent, state, started, ended, tokens, progress, work } = detail;
  const { last: lastStep, ...counts } = progress;
  const { model, error, answer, files, sensitiveFiles, blockedHosts } = detail;
  const theirs = isActive(detail)
    ? { model, lastStep }
    : { model, error, files, sensitiveFiles, blockedHosts };
  return paragraphs(
    toJson({ id, agent, state, started, ended, tokens, progress: counts, work }),
    untrusted(`from ${agent}'s task`, paragraphs(toJson(theirs), answer)),
    nextStep(detail),
  );
}

async function awaited(id: string, until: Patience, { connect }: Call): Promise<string> {
  const bus = await connect();
  const look = (waitMs: number): Promise<TaskDetail> => insist(bus, 'tasks.get', { task: id, waitMs });
  return describe(await inRounds(until, look, (detail) => !isActive(detail)));
}

export const taskTools = {
  list_targets: defineTool({
    description: 'The agents that can take a task now, the aliases for them, and why others cannot.',
    input: { models: z.boolean().default(false).describe('Also ask each for its models, which is slow') },
    readOnly: true,
    async run({ models }, { connect }) {
      const request = { env: callerEnv(), cwd: process.cwd(), models };
      return toJson(await (await connect()).call('tasks.targets', request, READ));
    },
  }),

  run_task: defineTool({
    description:
      'Have another agent do a job in its own sandboxed worktree, which starts from your files as they are now. Gives the result, or the id to wait on.',
    input: {
      target: z.string().describe('An agent or alias from list_targets, or "other" for any agent but you'),
      prompt: z
        .string()
        .describe('The whole brief: the goal, the files, the limits, and how to check the work'),
      model: z.string().optional(),
      cwd: z.string().default('.').describe('A folder of the repository'),
      network: z.boolean().default(false).describe('Let it reach package registries'),
      read_only: z.boolean().default(false).describe('For a review or an opinion'),
      wait_seconds: waitSeconds,
    },
    async run({ cwd, read_only: readOnly, wait_seconds: seconds, ...rest }, call) {
      const until = patience(seconds, call);
      const request = {
        ...rest,
        readOnly,
        cwd: resolve(cwd),
        env: callerEnv(),
        session: call.sender.session,
        callerAgent: call.sender.session ? undefined : call.client,
      };
      const { id } = await (await call.connect()).call('tasks.run', request, { timeoutMs: 120_000 });
      return awaited(id, until, call);
    },
  }),

  get_task: defineTool({
    description: "A task's progress or result, or its patch.",
    input: {
      task,
      patch: z.boolean().default(false),
      offset: z.int().min(0).default(0).describe('Where to go on in a long patch'),
    },
    readOnly: true,
    async run({ task: id, patch: wanted, offset }, { connect }) {
      const bus = await connect();
      if (!wanted) return describe(await insist(bus, 'tasks.get', { task: id }));
      const { patch: raw, truncated } = await bus.call('tasks.diff', { task: id }, READ);
      const patch = revealedLines(raw);
      const end = offset + PATCH_PAGE;
      return paragraphs(
        untrusted("a task's patch", patch.slice(offset, end)),
        end < patch.length
          ? `There is more from offset ${end}.`
          : truncated && 'The rest is too long to give.',
      );
    },
  }),

  wait_task: defineTool({
    description: 'Wait for a task to end. Gives its result, or its progress so far.',
    input: { task, wait_seconds: waitSeconds },
    readOnly: true,
    run: ({ task: id, wait_seconds: seconds }, call) => awaited(id, patience(seconds, call), call),
  }),

  cancel_task: defineTool({
    description: 'Stop a task that you started. Its work so far is kept.',
    input: { task },
    async run({ task: id }, { connect, sender }) {
      const bus = await connect();
      const { session } = await insist(bus, 'tasks.get', { task: id });
      if (session !== (sender.session ?? null))
        throw new MusterError('refused', 'You did not start that task. Ask the user to cancel it.');
      await bus.call('tasks.cancel', { task: id }, READ);
      return describe(await insist(bus, 'tasks.get', { task: id }));
    },
  }),

  usage: defineTool({
    description:
      'What agents have used by day and project, the budgets with their reset times, and the queue.',
    input: { days: z.int().min(1).max(31).default(1) },
    readOnly: true,
    run: async ({ days }, { connect }) =>
      toJson(await (await connect()).call('tasks.usage', { days, env: callerEnv() }, READ)),
  }),
};
