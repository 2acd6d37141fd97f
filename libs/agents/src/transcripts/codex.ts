import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import {
  called,
  Content,
  Count,
  type Entry,
  EpochSeconds,
  namesBelow,
  said,
  Stamp,
  type TranscriptFormat,
} from './format.ts';

const Spent = z.object({ input_tokens: Count, cached_input_tokens: Count, output_tokens: Count });

const Window = z
  .object({ used_percent: z.number(), window_minutes: z.number(), resets_at: EpochSeconds.nullish() })
  .nullish()
  .catch(null);

const TokenCount = z.object({
  type: z.literal('token_count'),
  info: z
    .object({ total_token_usage: Spent, last_token_usage: Spent, model_context_window: z.number().nullish() })
    .nullish(),
  rate_limits: z.object({ primary: Window, secondary: Window }).nullish(),
});

/** Messages are read from the events, since the model's own items also hold what Codex adds as the user. */
const Payload = z.discriminatedUnion('type', [
  TokenCount,
  z.object({
    type: z.literal('item_completed'),
    item: z.object({ type: z.enum(['UserMessage', 'AgentMessage']), content: Content }),
  }),
  // The same, in conversations that an earlier release began.
  z.object({ type: z.enum(['user_message', 'agent_message']), message: z.string() }),
  z.object({ type: z.literal('function_call'), name: z.string(), arguments: z.string() }),
  z.object({ type: z.literal('custom_tool_call'), name: z.string(), input: z.string() }),
  z.object({
    type: z.literal('task_complete'),
    last_agent_message: z.string().nullish(),
    error: z.unknown().optional(),
  }),
  z.object({ type: z.literal('turn_aborted') }),
]);

const Record = z.discriminatedUnion('type', [
  z.object({ type: z.literal('turn_context'), payload: z.object({ model: z.string() }) }),
  z.object({ type: z.enum(['event_msg', 'response_item']), timestamp: Stamp, payload: Payload }),
]);

function usageOf({ info, rate_limits: limits }: z.output<typeof TokenCount>): Entry {
  const windows = [limits?.primary, limits?.secondary].flatMap((window) =>
    window
      ? {
          minutes: window.window_minutes,
          usedPercent: window.used_percent,
          resetsAt: window.resets_at ?? null,
        }
      : [],
  );
  const total = info?.total_token_usage;
  const tokens = total && {
    input: total.input_tokens - total.cached_input_tokens,
    cached: total.cached_input_tokens,
    output: total.output_tokens,
  };
  const context = {
    contextTokens: info?.last_token_usage.input_tokens,
    contextWindow: info?.model_context_window,
  };
  return { kind: 'usage', known: { ...context, tokens, windows: windows.length > 0 ? windows : undefined } };
}

/** A call's arguments are JSON in a string, as far as the model got that right. */
function argumentsOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function fromPayload(payload: z.output<typeof Payload>, time: string): Entry[] {
  switch (payload.type) {
    case 'item_completed':
      return said(payload.item.type === 'UserMessage' ? 'user' : 'assistant', payload.item.content, time);
    case 'user_message':
    case 'agent_message':
      return said(payload.type === 'user_message' ? 'user' : 'assistant', payload.message, time);
    case 'function_call':
      return called(payload.name, argumentsOf(payload.arguments), time);
    case 'custom_tool_call':
      return called(payload.name, payload.input, time);
    case 'token_count':
      return [usageOf(payload)];
    case 'task_complete':
      if (payload.error) return [{ kind: 'failure', time }];
      return [{ kind: 'reply', text: payload.last_agent_message?.trim() ?? '', time }];
    case 'turn_aborted':
      return [{ kind: 'failure', time }];
  }
}

export const codex: TranscriptFormat = {
  folder: (env) => join(env.CODEX_HOME || join(env.HOME ?? homedir(), '.codex'), 'sessions'),

  async locate(folder, id) {
    const names = await namesBelow(folder, true);
    return names.filter((name) => name.endsWith(`-${id}.jsonl`)).map((name) => join(folder, name));
  },

  read(line) {
    const { data: record } = Record.safeParse(line);
    if (record?.type === 'turn_context') return [{ kind: 'usage', known: { model: record.payload.model } }];
    return record ? fromPayload(record.payload, record.timestamp) : [];
  },
};
