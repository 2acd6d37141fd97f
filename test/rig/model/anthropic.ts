/** The Messages API, as Claude Code uses it. */
import * as z from 'zod';
import { type Dialect, questionOf, textOf, TITLE } from './script.ts';

const Block = z.object({ type: z.string(), text: z.string().optional(), content: z.unknown().optional() });
const Body = z.object({
  model: z.string(),
  max_tokens: z.int(),
  stream: z.literal(true),
  tools: z.array(z.object({ name: z.string() })).default([]),
  messages: z
    .array(
      z.object({
        role: z.enum(['user', 'assistant', 'system']),
        content: z.union([
          z.string().transform((text) => [Block.parse({ type: 'text', text })]),
          z.array(Block),
        ]),
      }),
    )
    .min(1),
});

const ERRORS: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

export const anthropic: Dialect = {
  path: /^\/v1\/messages$/,
  keyHeader: 'x-api-key',

  read(body) {
    const { tools, messages } = Body.parse(body);
    const blocks = messages.filter(({ role }) => role === 'user').flatMap(({ content }) => content);
    return {
      tools: tools.map(({ name }) => name),
      prompts: blocks.flatMap(({ text }) => text ?? []),
      results: blocks.filter(({ type }) => type === 'tool_result').map(({ content }) => textOf(content)),
      aside: tools.length === 0 ? JSON.stringify({ title: TITLE }) : undefined,
    };
  },

  tool(step) {
    if ('mcp' in step && step.load)
      return { name: 'ToolSearch', input: { query: `select:mcp__muster__${step.mcp}` } };
    if ('mcp' in step) return { name: `mcp__muster__${step.mcp}`, input: step.input ?? {} };
    if ('run' in step) return { name: 'Bash', input: { command: step.run, description: 'Run the command' } };
    if ('edit' in step) return { name: 'Write', input: { file_path: step.edit, content: step.content } };
    return { name: 'AskUserQuestion', input: { questions: [{ ...questionOf(step), multiSelect: false }] } };
  },

  stream(send, id, text) {
    const emit = (type: string, fields = {}) => send({ type, ...fields }, type);
    let index = 0;
    const open = (block: object, delta: object) => {
      emit('content_block_start', { index, content_block: block });
      emit('content_block_delta', { index, delta });
    };
    const close = () => emit('content_block_stop', { index: index++ });

    const usage = { input_tokens: 1200, output_tokens: 1 };
    const message = {
      id: `msg_${id}`,
      type: 'message',
      role: 'assistant',
      model: 'mock-model',
      content: [],
      usage,
    };
    emit('message_start', { message });
    if (text) open({ type: 'text', text: '' }, { type: 'text_delta', text });
    return (calls) => {
      if (text) close();
      for (const { id: callId, name, input } of calls) {
        const delta = { type: 'input_json_delta', partial_json: JSON.stringify(input) };
        open({ type: 'tool_use', id: `toolu_${callId}`, name, input: {} }, delta);
        close();
      }
      const delta = { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn', stop_sequence: null };
      emit('message_delta', { delta, usage: { output_tokens: 40 } });
      emit('message_stop');
    };
  },

  error: (status, message) => ({ type: 'error', error: { type: ERRORS[status] ?? 'api_error', message } }),
};
