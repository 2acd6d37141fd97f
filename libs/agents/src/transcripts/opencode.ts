/** OpenCode keeps its conversations in SQLite. This reads the copy that hooks/opencode.mjs writes as it goes. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { called, Count, type Entry, said, Stamp, type TranscriptFormat } from './format.ts';

const Line = z.object({ key: z.string(), time: Stamp });

const Finish = Line.extend({
  type: z.literal('finish'),
  /** `stop`, `tool-calls` and so on, or `error`. */
  reason: z.string(),
  text: z.string(),
  model: z.string().optional(),
  window: z.number().positive().optional().catch(undefined),
  tokens: z.object({
    input: Count,
    output: Count,
    reasoning: Count,
    cache: z.object({ read: Count, write: Count }),
  }),
});

const Record = z.discriminatedUnion('type', [
  Line.extend({ type: z.enum(['user', 'assistant']), text: z.string() }),
  Line.extend({ type: z.literal('tool'), tool: z.string(), input: z.unknown() }),
  Finish,
]);

function fromFinish({ key, time, reason, text, model, window, tokens }: z.output<typeof Finish>): Entry[] {
  if (reason === 'error') return [{ kind: 'failure', time }];
  const { input, output, reasoning, cache } = tokens;
  const request = { input: input + cache.write, cached: cache.read, output: output + reasoning };
  const known = { model, contextWindow: window, contextTokens: request.input + request.cached };
  const usage: Entry = { kind: 'usage', key, request, known };
  return reason === 'tool-calls' ? [usage] : [usage, { kind: 'reply', text: text.trim(), time }];
}

export const opencode: TranscriptFormat = {
  folder: (env) => env.MUSTER_TRANSCRIPTS ?? '',

  locate: async (folder, id) => [join(folder, `${id}.jsonl`)].filter(existsSync),

  read(line) {
    const { data: record } = Record.safeParse(line);
    if (!record) return [];
    if (record.type === 'finish') return fromFinish(record);
    const { key, time } = record;
    return record.type === 'tool'
      ? called(record.tool, record.input, time, key)
      : said(record.type, record.text, time, key);
  },
};
