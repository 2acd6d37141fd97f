// OpenCode's hooks are a plugin, which runs inside OpenCode. It hands each payload to post.sh, like any other hook.
import { execFile, spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { scribe } from './opencode-transcript.mjs';

const POST = fileURLToPath(new URL('post.sh', import.meta.url));
const DECIDE = fileURLToPath(new URL('decide.sh', import.meta.url));

/** The rest, such as each streamed word, say nothing about the state. */
const WANTED = /^(session\.(created|updated|status|idle|error)$|permission\.|question\.)/;

/** Payloads that may wait their turn. Past it the newest is dropped, unless it starts a conversation. */
const BACKLOG = 200;

let queue = Promise.resolve();
let waiting = 0;

/** @type {(body: string) => Promise<void>} */
const post = (body) =>
  new Promise((resolve) => {
    const child = spawn('/bin/sh', [POST, 'opencode'], { stdio: ['pipe', 'ignore', 'ignore'] });
    child.on('error', resolve).on('close', resolve);
    child.stdin.on('error', resolve).end(body);
  });

/**
 * Posts in order, and never makes OpenCode wait.
 * @type {(payload: Record<string, unknown>) => void}
 */
const send = (payload) => {
  if (waiting >= BACKLOG && payload.type !== 'session.created') return;
  const body = JSON.stringify(payload);
  const settled = () => void waiting--;
  waiting++;
  queue = queue.then(() => post(body)).then(settled, settled);
};

/**
 * Lets Muster answer a permission dialog. OpenCode turns the answer down if the keyboard was quicker.
 * @type {(client: any, event: { properties: { id: string, sessionID: string } }) => void}
 */
const awaitDecision = (client, event) => {
  const path = { id: event.properties.sessionID, permissionID: event.properties.id };
  const child = execFile('/bin/sh', [DECIDE, 'opencode'], (_, response) => {
    if (response)
      void Promise.allSettled([client.postSessionIdPermissionsPermissionId({ path, body: { response } })]);
  });
  child.stdin?.on('error', () => child.kill()).end(JSON.stringify(event));
};

/**
 * Whether a conversation is the one on the screen: not a subagent's, nor that of an OpenCode that a tool started.
 * @type {(client: any, id: string) => Promise<boolean>}
 */
const isShown = async (client, id) => {
  if (process.env.MUSTER_NESTED === process.env.MUSTER_SESSION) return false;
  const { data } = await client.session.get({ path: { id } }).catch(() => ({}));
  return Boolean(data) && !data.parentID;
};

export const Muster = async ({ client }) => {
  if (!process.env.MUSTER_SESSION) return {};
  const copy = scribe(process.env.MUSTER_TRANSCRIPTS, client);
  return {
    event: async ({ event }) => {
      copy.event(event);
      if (WANTED.test(event.type)) send(event);
      if (event.type === 'permission.asked') awaitDecision(client, event);
    },
    'experimental.chat.system.transform': async (_input, { system }) => {
      if (process.env.MUSTER_BRIEF) system.push(process.env.MUSTER_BRIEF);
    },
    'shell.env': async (_input, { env }) => {
      env.MUSTER_NESTED = process.env.MUSTER_SESSION;
    },
    'chat.params': async ({ model }) => copy.model(model),
    'chat.message': async (input, output) => {
      await copy.prompt(input, output);
      send({ hook: 'chat.message', input, shown: await isShown(client, input.sessionID) });
    },
    'tool.execute.before': async (input, output) => {
      copy.call(input, output);
      send({ hook: 'tool.execute.before', input, output });
    },
    'tool.execute.after': async (input) => send({ hook: 'tool.execute.after', input }),
  };
};
