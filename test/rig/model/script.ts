/** What the mock model does, in one form for every agent. Each step answers one request. */

export type Step =
  /** Ends the turn with this text. */
  | { say: string }
  /** Runs a shell command, in the way that makes the agent ask first. Codex in a task needs `unasked`. */
  | { run: string; unasked?: boolean }
  /** Creates a file, given by its absolute path. */
  | { edit: string; content: string }
  | { ask: string; options: string[] }
  /** Calls one of the tools of Muster's MCP server. Claude Code has to `load` it in a step before. */
  | { mcp: string; input?: Record<string, unknown>; load?: boolean }
  /** Several tool calls in one reply, which open one dialog after another. */
  | { together: ToolStep[] }
  /** Streams this text and stays in mid-reply until `release()`, which ends the turn. */
  | { hold: string }
  /** Answers with this HTTP status, and so does each retry, until the next `script()`. */
  | { fail: number; message?: string };

export type ToolStep = Extract<Step, { run: string } | { edit: string } | { ask: string } | { mcp: string }>;

export interface ToolCall {
  id: string;
  name: string;
  /** Codex keeps a server's tools together. */
  namespace?: string;
  input: Record<string, unknown>;
}

/** A request, as much of it as tests care about. */
export interface Asked {
  /** The names of the tools that it offers. */
  tools: string[];
  /** Each text that the user's side has sent in the conversation, oldest first. Agents add some of their own. */
  prompts: string[];
  /** What each tool call in the conversation gave. */
  results: string[];
  /** The answer, when the request is no part of a turn, such as one for a title. */
  aside?: string | undefined;
}

export type Send = (data: unknown, event?: string) => void;

/** One maker's API. */
export interface Dialect {
  path: RegExp;
  /** The header that carries the key. */
  keyHeader: string;
  /** Throws when the body is not what the API takes. */
  read(body: unknown): Asked;
  tool(step: ToolStep): Omit<ToolCall, 'id'>;
  /** Streams a reply's text, and gives the function that ends the reply with its tool calls. */
  stream(send: Send, id: string, text: string): (calls: ToolCall[]) => void;
  error(status: number, message: string): unknown;
}

export const TITLE = 'Mock task';

export function questionOf({ ask, options }: { ask: string; options: string[] }) {
  return {
    question: ask,
    header: 'Choice',
    options: options.map((label) => ({ label, description: `Use ${label}` })),
  };
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
