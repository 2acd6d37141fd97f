import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import type { Variables } from '../installed.ts';
import {
  called,
  Content,
  Count,
  type Entry,
  namesBelow,
  said,
  Stamp,
  type TranscriptFormat,
} from './format.ts';

const Common = z.object({ timestamp: Stamp, isSidechain: z.literal(false).optional() });

const User = Common.extend({
  type: z.literal('user'),
  isMeta: z.boolean().optional(),
  isCompactSummary: z.boolean().optional(),
  message: z.object({ content: Content }),
});

const Block = z.object({
  type: z.string(),
  text: z.string().default(''),
  name: z.string().default(''),
  input: z.unknown().optional(),
});

/** Each block of a message is a line of its own, with the message's id and usage again. */
const Assistant = Common.extend({
  type: z.literal('assistant'),
  isApiErrorMessage: z.boolean().optional(),
  message: z.object({
    id: z.string().optional(),
    model: z.string().optional(),
    content: z.array(Block),
    stop_reason: z.string().nullish(),
    usage: z
      .object({
        input_tokens: Count,
        cache_creation_input_tokens: Count,
        cache_read_input_tokens: Count,
        output_tokens: Count,
      })
      .optional(),
  }),
});

/** A prompt that was typed during a turn, and taken into it. */
const Queued = Common.extend({
  type: z.literal('attachment'),
  attachment: z.object({ type: z.literal('queued_command'), prompt: Content }),
});

const Compacted = Common.extend({ type: z.literal('system'), subtype: z.literal('compact_boundary') });

const Record = z.discriminatedUnion('type', [User, Assistant, Queued, Compacted]);

/** Claude Code writes these in the user's name. */
const INTERRUPTED = /^\[Request interrupted by user/;
const GOES_ON = /^(<task-notification>|Stop hook feedback:)/;
const LOCAL = /^<(local-command-|bash-std|system-reminder>)/;
const COMMAND = /<command-name>(.*?)<\/command-name>(?:.*?<command-args>(.*?)<\/command-args>)?/s;
const PASTE_TAG = /<pasted_content[^>\n]*>\n?|\n?<\/pasted_content[^>\n]*>/g;

function fromUser(text: string, time: string, hidden = false): Entry[] {
  if (INTERRUPTED.test(text)) return [{ kind: 'failure', time }];
  if (GOES_ON.test(text)) return [{ kind: 'more', time }];
  if (hidden || LOCAL.test(text)) return [];
  const command = text.startsWith('<command-') && COMMAND.exec(text);
  return said('user', command ? command.slice(1).join(' ') : text.replace(PASTE_TAG, ''), time);
}

function fromAssistant({ message, timestamp: time, isApiErrorMessage }: z.output<typeof Assistant>): Entry[] {
  const { id: key, model, content, stop_reason: stop, usage } = message;
  if (isApiErrorMessage) return [{ kind: 'failure', time }];
  if (model === '<synthetic>') return [];
  const entries = content.flatMap(({ type, text, name, input }): Entry[] => {
    if (type === 'tool_use') return called(name, input, time);
    if (type !== 'text') return [];
    const reply: Entry[] = stop === 'tool_use' ? [] : [{ kind: 'reply', key, text: text.trim(), time }];
    return [...said('assistant', text, time), ...reply];
  });
  if (!usage) return entries;
  const input = usage.input_tokens + usage.cache_creation_input_tokens;
  const request = { input, cached: usage.cache_read_input_tokens, output: usage.output_tokens };
  return [
    ...entries,
    { kind: 'usage', key, request, known: { model, contextTokens: input + request.cached } },
  ];
}

export function claudeFolder(env: Variables): string {
  return env.CLAUDE_CONFIG_DIR || join(env.HOME ?? homedir(), '.claude');
}

export const claude: TranscriptFormat = {
  folder: (env) => join(claudeFolder(env), 'projects'),

  async locate(folder, id) {
    const projects = await namesBelow(folder);
    return projects.map((project) => join(folder, project, `${id}.jsonl`)).filter(existsSync);
  },

  read(line) {
    const { data: record } = Record.safeParse(line);
    switch (record?.type) {
      case 'user':
        return fromUser(record.message.content, record.timestamp, record.isMeta || record.isCompactSummary);
      case 'attachment':
        return fromUser(record.attachment.prompt, record.timestamp);
      case 'assistant':
        return fromAssistant(record);
      case 'system':
        return [{ kind: 'usage', known: { contextTokens: null } }];
      default:
        return [];
    }
  },
};
