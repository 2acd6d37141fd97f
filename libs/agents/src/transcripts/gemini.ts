import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import {
  called,
  Content,
  type Conversation,
  Count,
  type Entry,
  namesBelow,
  said,
  Stamp,
  type TranscriptFormat,
} from './format.ts';
import { linesBackwards, linesFrom } from './lines.ts';

/** Between a prompt's line in the log and its line in the conversation, which can wait for a compression. */
const SAME_PROMPT_MS = 60_000;

/** A message is written again, whole, each time that one of its calls moves on. */
const Message = z.object({
  id: z.string(),
  timestamp: Stamp,
  type: z.enum(['user', 'gemini', 'info', 'error']),
  content: Content,
  model: z.string().optional(),
  tokens: z.object({ input: Count, cached: Count, output: Count, thoughts: Count }).nullish(),
  toolCalls: z.array(z.object({ id: z.string(), name: z.string(), args: z.unknown() })).default([]),
});

const Head = z.object({ sessionId: z.string() });
const Log = z.array(z.object({ sessionId: z.string(), message: z.string(), timestamp: Stamp }));

function fromModel(message: z.output<typeof Message>): Entry[] {
  const { id: key, timestamp: time, content: text, model, tokens, toolCalls } = message;
  const entries = said('assistant', text, time, key);
  entries.push(...toolCalls.flatMap(({ id, name, args }) => called(name, args, time, id)));
  if (toolCalls.length === 0 && text.trim()) entries.push({ kind: 'reply', text: text.trim(), time });
  if (!tokens) return entries;
  const { input, cached, output, thoughts } = tokens;
  const request = { input: input - cached, cached, output: output + thoughts };
  return [...entries, { kind: 'usage', key, request, known: { model, contextTokens: input } }];
}

function read(line: unknown): Entry[] {
  const { data: message } = Message.safeParse(line);
  if (!message) return [];
  const { id, type, content, timestamp: time } = message;
  if (type === 'gemini') return fromModel(message);
  if (type === 'user') return content.startsWith('<session_context>') ? [] : said('user', content, time, id);
  return type === 'error' || content === 'Request cancelled.' ? [{ kind: 'failure', time }] : [];
}

async function idOf(path: string): Promise<string | undefined> {
  for await (const { record } of linesFrom(path, 0)) return Head.safeParse(record).data?.sessionId;
  return undefined;
}

async function chatsIn(folder: string, ending = ''): Promise<string[]> {
  const names = await namesBelow(folder);
  return names.filter((name) => name.endsWith(`${ending}.jsonl`)).map((name) => join(folder, name));
}

async function endsWithPrompt(path: string, prompt: string, logged: number): Promise<boolean> {
  if ((await stat(path)).mtimeMs < logged - SAME_PROMPT_MS) return false;
  for await (const { record } of linesBackwards(path)) {
    const [entry] = read(record);
    if (entry?.kind !== 'turn' || entry.role !== 'user') continue;
    return entry.text.startsWith(prompt) && Math.abs(Date.parse(entry.time) - logged) < SAME_PROMPT_MS;
  }
  return false;
}

/** Gemini logs each prompt under the id that its process began with, also after /clear has begun another. */
async function trace({ id, transcript }: Conversation): Promise<Conversation[]> {
  if (!transcript) return [];
  const chats = dirname(transcript);
  const log = Log.parse(JSON.parse(await readFile(join(chats, '../logs.json'), 'utf8')));
  const last = log.findLast(({ sessionId, message }) => sessionId === id && !/^[/!]/.test(message));
  const found: Conversation[] = [];
  if (!last) return found;
  for (const path of await chatsIn(chats)) {
    const holder =
      (await endsWithPrompt(path, last.message.trim(), Date.parse(last.timestamp))) && (await idOf(path));
    if (holder) found.push({ id: holder, transcript: path });
  }
  return found;
}

export const gemini: TranscriptFormat = {
  folder: (env) => join(env.GEMINI_CLI_HOME || env.HOME || homedir(), '.gemini', 'tmp'),

  /** A file's name has only the start of the id. */
  async locate(folder, id) {
    const found: string[] = [];
    for (const project of await namesBelow(folder)) {
      for (const path of await chatsIn(join(folder, project, 'chats'), id.slice(0, 8)))
        if ((await idOf(path)) === id) found.push(path);
    }
    return found;
  },

  read,
  trace,
};
