/** A program in Claude Code's place, whose hooks and transcript the test writes. It starts in no time. */
import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { claudeScreen } from '@muster/verdict/testing';
import { REPOSITORY } from './paths.ts';
import type { Rig } from './rig.ts';

/** It notes how it was started, and shows an input box with what is typed. */
const PROGRAM = `{ pwd; printf '%s\\n' "$@"; } >"$HOME/$MUSTER_SESSION.args"; env >"$HOME/$MUSTER_SESSION.env"
printf '\\033]2;%s\\007' "$TITLE"; printf '%s\\n' "started as $$" '${claudeScreen([]).join("' '")}'; printf '\\033[3A\\033[2C'; exec cat >/dev/null`;

const stamp = () => new Date().toISOString();

export const promptLine = (content: string) => ({ type: 'user', timestamp: stamp(), message: { content } });

export function replyLine(text: string) {
  const usage = { input_tokens: 1000, cache_read_input_tokens: 9000, output_tokens: 50 };
  const message = {
    id: text,
    model: 'claude-test',
    content: [{ type: 'text', text }],
    stop_reason: 'end_turn',
    usage,
  };
  return { type: 'assistant', timestamp: stamp(), message };
}

export async function standIn(rig: Rig, name: string, ...args: string[]) {
  rig.program('claude', PROGRAM);
  const id = await rig.launch('claude', '--name', name, ...args);
  const saved = (kind: string) =>
    readFileSync(join(rig.userHome, `${id}.${kind}`), 'utf8')
      .trimEnd()
      .split('\n');
  const variables = (): Record<string, string> =>
    Object.fromEntries(saved('env').map((line) => line.split(/=(.*)/)));
  const fileOf = (conversation: string, project = 'app') =>
    join(rig.userHome, '.claude/projects', project, `${conversation}.jsonl`);
  const script = (file: string, payload: object) =>
    rig.run(['sh', join(REPOSITORY, 'hooks', file), 'claude'], {
      env: variables(),
      input: JSON.stringify(payload),
    });
  const hook = (conversation: string, event: string, fields = {}) =>
    script('post.sh', {
      session_id: conversation,
      transcript_path: fileOf(conversation),
      hook_event_name: event,
      ...fields,
    });
  const append = (conversation: string, line: object | string) => {
    mkdirSync(dirname(fileOf(conversation)), { recursive: true });
    appendFileSync(fileOf(conversation), typeof line === 'string' ? line : `${JSON.stringify(line)}\n`);
  };

  const agent = {
    id,
    fileOf,
    script,
    hook,
    append,
    /** How its latest process was started, once that is at its prompt. Muster's own arguments are left out. */
    async launched() {
      await rig.waitForSession(id, ({ state, pid }) => state === 'idle' && pid);
      const [cwd, ...all] = saved('args');
      const isOurs = (arg = '') => ['--plugin-dir', '--settings'].includes(arg);
      return {
        cwd,
        args: all.filter(
          (arg, at) => !isOurs(arg) && !arg.startsWith('--mcp-config=') && !isOurs(all[at - 1]),
        ),
        env: variables(),
      };
    },
    async begin(conversation: string, prompt: string) {
      append(conversation, promptLine(prompt));
      await hook(conversation, 'UserPromptSubmit');
      await rig.waitForState(id, 'working');
    },
    async turn(conversation: string, prompt: string, reply: string) {
      await agent.begin(conversation, prompt);
      append(conversation, replyLine(reply));
      await hook(conversation, 'Stop');
      await rig.waitForState(id, 'done');
    },
  };
  await agent.launched();
  return agent;
}
