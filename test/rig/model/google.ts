/** The Gemini API, as Gemini CLI uses it. */
import * as z from 'zod';
import { type Dialect, questionOf, textOf, TITLE } from './script.ts';

const Part = z.object({
  text: z.string().optional(),
  functionResponse: z.object({ response: z.unknown() }).optional(),
});
const Body = z.object({
  contents: z.array(z.object({ role: z.enum(['user', 'model']), parts: z.array(Part) })).min(1),
  tools: z.array(z.object({ functionDeclarations: z.array(z.object({ name: z.string() })) })).default([]),
});

const ERRORS: Record<number, string> = {
  400: 'INVALID_ARGUMENT',
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  429: 'RESOURCE_EXHAUSTED',
  503: 'UNAVAILABLE',
};

export const google: Dialect = {
  path: /^\/v1beta\/models\/[\w.-]+:streamGenerateContent$/,
  keyHeader: 'x-goog-api-key',

  read(body) {
    const { contents, tools } = Body.parse(body);
    const parts = contents.filter(({ role }) => role === 'user').flatMap((content) => content.parts);
    return {
      tools: tools.flatMap(({ functionDeclarations }) => functionDeclarations.map(({ name }) => name)),
      prompts: parts.flatMap(({ text }) => text ?? []),
      results: parts.flatMap(({ functionResponse }) =>
        functionResponse ? textOf(functionResponse.response) : [],
      ),
    };
  },

  tool(step) {
    if ('mcp' in step) return { name: `mcp_muster_${step.mcp}`, input: step.input ?? {} };
    if ('run' in step) return { name: 'run_shell_command', input: { command: step.run } };
    if ('edit' in step) return { name: 'write_file', input: { file_path: step.edit, content: step.content } };
    return { name: 'ask_user', input: { questions: [{ ...questionOf(step), type: 'choice' }] } };
  },

  stream(send, id, text) {
    const emit = (parts: object[], end = {}, usage = {}) =>
      send({
        candidates: [{ content: { role: 'model', parts }, index: 0, ...end }],
        responseId: id,
        ...usage,
      });
    if (text) emit([{ text }]);
    return (calls) => {
      const parts = calls.map(({ name, input }) => ({ functionCall: { name, args: input } }));
      const usageMetadata = { promptTokenCount: 1200, candidatesTokenCount: 40, totalTokenCount: 1240 };
      emit(parts.length > 0 ? parts : [{ text: '' }], { finishReason: 'STOP' }, { usageMetadata });
    };
  },

  error: (status, message) => ({ error: { code: status, message, status: ERRORS[status] ?? 'INTERNAL' } }),
};

/** Gemini CLI sums up its last conversation with a request that is not streamed. */
export const GOOGLE_SUMMARY = {
  path: /^\/v1beta\/models\/[\w.-]+:generateContent$/,
  reply: { candidates: [{ content: { role: 'model', parts: [{ text: TITLE }] }, finishReason: 'STOP' }] },
};
