import { READ } from '@muster/protocol/patience';
import { untrusted } from '@muster/protocol/quoting';
import * as z from 'zod';
import { toJson } from '../../output/print.ts';
import { placeInFile } from '../../workspaces/file-place.ts';
import { callerEnv, findWorkspace, reference, WRITE } from '../../workspaces/options.ts';
import { defineTool, paragraphs } from '../tool.ts';

const workspace = z.string().optional().describe('Its name, if not the one you are in');

export const workspaceTools = {
  new_workspace: defineTool({
    description:
      'Start a separate piece of work with its own branch, worktree and interactive agent. It starts from the base branch, without your uncommitted work, and is not sandboxed.',
    input: {
      description: z
        .string()
        .describe('A title on the first line, then all that the new agent needs to know'),
      agent: z.string().optional(),
      mode: z.string().optional().describe('plan, ask, edit, auto or yolo, and no looser than your own'),
      branch: z.string().optional(),
      base: z.string().optional(),
      mission: z.boolean().default(false).describe('It can ask you questions, and reports back to you'),
    },
    async run({ agent, mode, ...rest }, { connect, sender }) {
      const request = { ...rest, project: process.cwd(), start: { agent, mode }, sender, env: callerEnv() };
      const made = await (await connect()).call('workspaces.create', request, WRITE);
      const { id, name, branch, path, settingUp } = made.workspace;
      return paragraphs(
        toJson({ id, name, branch, path, warnings: made.warnings }),
        settingUp ? 'Its agent starts after the set-up command.' : 'Its agent has started.',
        rest.mission && 'Call mission_wait for its questions and its result.',
      );
    },
  }),

  open_file: defineTool({
    description:
      "Show the user code, a draft or a screenshot in the browser viewer's editor. It does not take their keyboard.",
    input: {
      path: z.string().describe('A text file or an image in the workspace'),
      line: z.int().min(1).optional(),
    },
    readOnly: true,
    async run({ path, line }, { connect }) {
      const place = placeInFile(path);
      await (await connect()).call('workspaces.show', { ...place, line: line ?? place.line }, READ);
      return 'It is in the editor, or will be when the user next opens the viewer.';
    },
  }),

  add_note: defineTool({
    description: 'Keep a finding or a decision with a workspace, for the user and for later agents.',
    input: { text: z.string(), tags: z.array(z.string()).default([]), workspace },
    async run({ workspace: named, ...rest }, { connect }) {
      const { number } = await (
        await connect()
      ).call('workspaces.note', { ...rest, workspace: reference(named) });
      return `Added note ${number}.`;
    },
  }),

  read_notes: defineTool({
    description: "A workspace's purpose, where it stands, and its notes, newest first.",
    input: { workspace },
    readOnly: true,
    async run({ workspace: named }, { connect }) {
      const { name, purpose, summary, next, blocker, notes } = await findWorkspace(await connect(), named);
      const lines = [{ name, purpose, summary, next, blocker }, ...notes.toReversed()].map((each) =>
        toJson(each),
      );
      return untrusted('what people and agents have noted', lines.join('\n'));
    },
  }),
};
