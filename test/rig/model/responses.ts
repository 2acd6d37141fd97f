/** OpenAI's Responses API, as Codex uses it. */
import * as z from 'zod';
import { type Dialect, questionOf, textOf, TITLE } from './script.ts';

const Body = z.object({
  model: z.string(),
  stream: z.literal(true),
  tools: z
    .array(
      z.object({
        type: z.string(),
        name: z.string().optional(),
        tools: z.array(z.object({ name: z.string() })).optional(),
      }),
    )
    .default([]),
  text: z.object({ format: z.object({ schema: z.unknown() }).optional() }).nullish(),
  input: z
    .array(
      z.object({
        type: z.string(),
        role: z.string().optional(),
        content: z.array(z.object({ text: z.string().optional() })).nullish(),
        output: z.unknown().optional(),
      }),
    )
    .min(1),
});

export const responses: Dialect = {
  path: /^\/v1\/responses$/,
  keyHeader: 'authorization',

  read(body) {
    const { tools, text, input } = Body.parse(body);
    const said = input.filter(({ role }) => role === 'user').flatMap(({ content }) => content ?? []);
    return {
      tools: tools.flatMap(({ name, type, tools: inner }) => inner?.map((tool) => tool.name) ?? name ?? type),
      prompts: said.flatMap((part) => part.text ?? []),
      results: input.filter(({ type }) => type.endsWith('_output')).map(({ output }) => textOf(output)),
      aside: text?.format?.schema ? JSON.stringify({ title: TITLE }) : undefined,
    };
  },

  tool(step) {
    if ('mcp' in step) return { namespace: 'mcp__muster', name: step.mcp, input: step.input ?? {} };
    if ('run' in step) {
      if (step.unasked) return { name: 'exec_command', input: { cmd: step.run } };
      const input = {
        cmd: step.run,
        sandbox_permissions: 'require_escalated',
        justification: 'May I run this?',
      };
      return { name: 'exec_command', input };
    }
    if ('edit' in step) {
      // Codex takes a patch out of a shell command, for models that have no tool for it.
      const lines = step.content.replace(/\n$/, '').replace(/^/gm, '+');
      const patch = `*** Begin Patch\n*** Add File: ${step.edit}\n${lines}\n*** End Patch`;
      return { name: 'exec_command', input: { cmd: `apply_patch <<'EOF'\n${patch}\nEOF` } };
    }
    return { name: 'request_user_input', input: { questions: [{ id: 'choice', ...questionOf(step) }] } };
  },

  stream(send, id, text) {
    const emit = (type: string, fields: object) => send({ type, ...fields }, type);
    const message = { type: 'message', id: `msg_${id}`, role: 'assistant' };
    emit('response.created', { response: { id: `resp_${id}` } });
    if (text) {
      emit('response.output_item.added', { item: { ...message, content: [] } });
      emit('response.output_text.delta', { item_id: message.id, delta: text });
    }
    return (calls) => {
      if (text)
        emit('response.output_item.done', { item: { ...message, content: [{ type: 'output_text', text }] } });
      for (const { id: callId, name, namespace, input } of calls) {
        const item = {
          type: 'function_call',
          call_id: `call_${callId}`,
          name,
          namespace,
          arguments: JSON.stringify(input),
        };
        emit('response.output_item.done', { item });
      }
      const usage = { input_tokens: 1200, output_tokens: 40, total_tokens: 1240 };
      emit('response.completed', { response: { id: `resp_${id}`, usage } });
    };
  },

  error: (status, message) => ({
    error: {
      message,
      type: status < 500 ? 'invalid_request_error' : 'server_error',
      param: null,
      code: null,
    },
  }),
};
