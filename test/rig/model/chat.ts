/** OpenAI's Chat Completions API, as OpenCode uses it. */
import * as z from 'zod';
import { responses } from './responses.ts';
import { type Dialect, questionOf, TITLE } from './script.ts';

const Body = z.object({
  model: z.string(),
  stream: z.literal(true),
  tools: z.array(z.object({ function: z.object({ name: z.string() }) })).default([]),
  messages: z
    .array(
      z.object({
        role: z.enum(['system', 'user', 'assistant', 'tool']),
        content: z.union([z.string(), z.array(z.object({ text: z.string().default('') }))]).nullish(),
      }),
    )
    .min(1),
});

export const chat: Dialect = {
  path: /^\/v1\/chat\/completions$/,
  keyHeader: 'authorization',

  read(body) {
    const { tools, messages } = Body.parse(body);
    const from = (sender: string) =>
      messages
        .filter(({ role }) => role === sender)
        .flatMap(({ content }) =>
          Array.isArray(content) ? content.map(({ text }) => text) : (content ?? []),
        );
    return {
      tools: tools.map((tool) => tool.function.name),
      prompts: from('user'),
      results: from('tool'),
      aside: tools.length === 0 ? TITLE : undefined,
    };
  },

  tool(step) {
    if ('mcp' in step) return { name: `muster_${step.mcp}`, input: step.input ?? {} };
    if ('run' in step) return { name: 'bash', input: { command: step.run, description: 'Run the command' } };
    if ('edit' in step) return { name: 'write', input: { filePath: step.edit, content: step.content } };
    return { name: 'question', input: { questions: [questionOf(step)] } };
  },

  stream(send, id, text) {
    const chunk = { id: `chatcmpl-${id}`, object: 'chat.completion.chunk', created: 0, model: 'mock-model' };
    const emit = (delta: object, reason: string | null = null) =>
      send({ ...chunk, choices: [{ index: 0, delta, finish_reason: reason }] });
    emit({ role: 'assistant', content: text });
    return (calls) => {
      calls.forEach(({ id: callId, name, input }, index) => {
        const call = { name, arguments: JSON.stringify(input) };
        emit({ tool_calls: [{ index, id: `call_${callId}`, type: 'function', function: call }] });
      });
      emit({}, calls.length > 0 ? 'tool_calls' : 'stop');
      send({
        ...chunk,
        choices: [],
        usage: { prompt_tokens: 1200, completion_tokens: 40, total_tokens: 1240 },
      });
      send('[DONE]');
    };
  },

  error: responses.error,
};
