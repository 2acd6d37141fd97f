/** Reads what agents print when they run headless. A record that is not known says nothing. */
import type { Step } from '@muster/protocol/tasks';
import type { Tokens } from '@muster/protocol/usage';
import * as z from 'zod';
import { callText, Count } from '../transcripts/format.ts';
import type { HeadlessRules } from './rules.ts';

export interface News {
  steps?: Pick<Step, 'kind' | 'text'>[];
  /** Each of these replaces what was known. */
  answer?: string;
  failure?: string;
  tokens?: Tokens;
  model?: string;
  conversation?: string;
}

/** A reader is made for one run, since some formats come in pieces. */
type Reader = (record: unknown) => News | undefined;

/** An answer that comes in pieces stops growing here. */
export const MAX_ANSWER = 256 << 10;

const on = <Shape extends z.ZodRawShape>(
  type: string,
  shape: Shape,
  read: (record: z.output<z.ZodObject<Shape>>) => News,
): Reader => {
  const schema = z.object(shape);
  return (record) => {
    const parsed =
      (record as { type?: unknown } | null)?.type === type ? schema.safeParse(record) : undefined;
    return parsed?.success ? read(parsed.data) : undefined;
  };
};

const anyOf =
  (...readers: Reader[]): Reader =>
  (record) =>
    readers.map((read) => read(record)).find(Boolean);

const step = (kind: Step['kind'], text: string): News => ({ steps: text.trim() ? [{ kind, text }] : [] });
const say = (text: string): News => (text.trim() ? { ...step('say', text), answer: text } : {});

function call(tool: string, input: unknown): News {
  if (/^(bash|shell|run_shell_command)$/i.test(tool)) return step('command', callText(input));
  if (/^(write(_file)?|(multi|notebook)?edit|replace|(apply_)?patch|delete)$/i.test(tool))
    return step('edit', callText(input));
  return step('tool', `${tool} ${callText(input)}`);
}

const Text = z.string().catch('');
const Block = z.object({ type: z.string(), text: Text, name: Text, input: z.unknown().optional() });
const Problem = z.object({ message: Text });

/** Claude Code and Cursor have these in common. */
const init = on('system', { subtype: z.literal('init'), session_id: Text, model: Text }, (record) => ({
  conversation: record.session_id,
  model: record.model,
}));
const assistant = on('assistant', { message: z.object({ content: z.array(Block) }) }, ({ message }) => {
  const all = message.content.map(({ type, text, name, input }) =>
    type === 'tool_use' ? call(name, input) : say(text),
  );
  return {
    steps: all.flatMap(({ steps = [] }) => steps),
    answer: all.findLast(({ answer }) => answer)?.answer,
  };
});
const Result = { subtype: Text, result: Text, is_error: z.boolean().catch(false) };
const ending = ({ subtype, result, is_error: failed }: z.output<z.ZodObject<typeof Result>>): News =>
  failed ? { failure: result || subtype } : { answer: result };

const ModelUsage = z.object({
  inputTokens: Count,
  outputTokens: Count,
  cacheReadInputTokens: Count,
  cacheCreationInputTokens: Count,
});

const claude = (): Reader =>
  anyOf(
    init,
    assistant,
    // `usage` leaves out subagents, and `modelUsage` does not.
    on('result', { ...Result, modelUsage: z.record(z.string(), ModelUsage).catch({}) }, (record) => {
      const sum = (name: keyof z.output<typeof ModelUsage>): number =>
        Object.values(record.modelUsage).reduce((total, usage) => total + usage[name], 0);
      const input = sum('inputTokens') + sum('cacheCreationInputTokens');
      return {
        ...ending(record),
        tokens: { input, cached: sum('cacheReadInputTokens'), output: sum('outputTokens') },
      };
    }),
  );

const CursorUsage = z.object({
  inputTokens: Count,
  outputTokens: Count,
  cacheReadTokens: Count,
  cacheWriteTokens: Count,
});
const CursorCall = z
  .object({ args: z.unknown().optional(), name: Text, arguments: Text })
  .nullable()
  .catch(null);

const cursor = (): Reader =>
  anyOf(
    init,
    assistant,
    on(
      'tool_call',
      { subtype: z.literal('started'), tool_call: z.record(z.string(), CursorCall) },
      (record) => {
        const [key = '', tool] = Object.entries(record.tool_call).find(([, value]) => value) ?? [];
        return call(tool?.name || key.replace(/ToolCall$/, ''), tool?.args ?? tool?.arguments);
      },
    ),
    on('result', { ...Result, usage: CursorUsage.optional() }, ({ usage, ...record }) => ({
      ...ending(record),
      tokens: usage && {
        input: usage.inputTokens + usage.cacheWriteTokens,
        cached: usage.cacheReadTokens,
        output: usage.outputTokens,
      },
    })),
  );

const Item = z.object({
  type: z.string(),
  text: Text,
  command: Text,
  tool: Text,
  changes: z.array(z.object({ path: Text })).catch([]),
});
const CodexUsage = z.object({ input_tokens: Count, cached_input_tokens: Count, output_tokens: Count });

const codex = (): Reader =>
  anyOf(
    on('thread.started', { thread_id: Text }, ({ thread_id: conversation }) => ({ conversation })),
    on('item.started', { item: Item }, ({ item }) =>
      item.command
        ? step('command', item.command.replace(/^\S*sh -l?c (['"]?)(.*)\1$/s, '$2'))
        : step('tool', item.tool),
    ),
    on('item.completed', { item: Item }, ({ item }) =>
      item.type === 'agent_message'
        ? say(item.text)
        : { steps: item.changes.map(({ path }) => ({ kind: 'edit', text: path })) },
    ),
    on('error', Problem.shape, ({ message }) => step('error', message)),
    on('turn.failed', { error: Problem }, ({ error }) => ({ failure: error.message })),
    on('turn.completed', { usage: CodexUsage }, ({ usage }) => ({
      tokens: {
        input: usage.input_tokens - usage.cached_input_tokens,
        cached: usage.cached_input_tokens,
        output: usage.output_tokens,
      },
    })),
  );

const Stats = z.object({ total_tokens: Count, input_tokens: Count, output_tokens: Count, cached: Count });

function gemini(): Reader {
  let words = '';
  /** The words so far are a step once something else follows them. */
  const after = (news: News): News => {
    const { steps = [] } = say(words);
    words = '';
    return { ...news, steps: [...steps, ...(news.steps ?? [])] };
  };
  return anyOf(
    on('init', { session_id: Text, model: Text }, ({ session_id: conversation, model }) => ({
      conversation,
      model,
    })),
    on('message', { role: z.literal('assistant'), content: Text }, ({ content }) => ({
      answer: (words = (words + content).slice(0, MAX_ANSWER + 1)),
    })),
    on('tool_use', { tool_name: Text, parameters: z.unknown().optional() }, (use) =>
      after(call(use.tool_name, use.parameters)),
    ),
    on('error', Problem.shape, ({ message }) => step('error', message)),
    on(
      'result',
      { status: Text, error: Problem.optional(), stats: Stats.optional() },
      ({ status, error, stats }) =>
        after({
          failure: status === 'success' ? undefined : error?.message || status,
          // Thoughts are only in the total.
          tokens: stats && {
            input: stats.input_tokens - stats.cached,
            cached: stats.cached,
            output: Math.max(stats.output_tokens, stats.total_tokens - stats.input_tokens),
          },
        }),
    ),
  );
}

const StepTokens = z.object({
  input: Count,
  output: Count,
  reasoning: Count,
  cache: z.object({ read: Count, write: Count }).catch({ read: 0, write: 0 }),
});

function opencode(): Reader {
  const total: Tokens = { input: 0, cached: 0, output: 0 };
  return anyOf(
    on('text', { part: z.object({ text: Text }) }, ({ part }) => say(part.text)),
    on(
      'tool_use',
      { part: z.object({ tool: Text, state: z.object({ input: z.unknown().optional() }) }) },
      ({ part }) => call(part.tool, part.state.input),
    ),
    on('error', { error: z.object({ name: Text, data: Problem.optional() }) }, ({ error }) => ({
      failure: error.data?.message || error.name,
    })),
    on('step_finish', { part: z.object({ tokens: StepTokens }) }, ({ part: { tokens } }) => {
      total.input += Math.max(0, tokens.input + tokens.cache.write);
      total.cached += Math.max(0, tokens.cache.read);
      total.output += Math.max(0, tokens.output + tokens.reasoning);
      return { tokens: { ...total } };
    }),
  );
}

const READERS = { claude, codex, gemini, opencode, cursor };

function parse(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Gives a function that says what each line of one run means. */
export function lineReader(format: HeadlessRules['events']): (line: string) => News {
  if (format !== 'text') {
    const read = READERS[format]();
    return (line) => read(parse(line)) ?? {};
  }
  let answer = '';
  return (line) => {
    if (answer.length <= MAX_ANSWER) answer += `${line}\n`;
    return { ...step('say', line), answer };
  };
}
