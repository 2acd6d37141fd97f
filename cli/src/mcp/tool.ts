import type { Bus } from '@muster/bus/client';
import type { Settings } from '@muster/config/setting-table';
import type { Sender } from '@muster/protocol/missions';
import * as z from 'zod';
import type { Patience } from '../sending.ts';

/** What every tool is given. */
export interface Call {
  /** Starts Muster if need be, and connects to it. */
  connect(): Promise<Bus>;
  settings(): Settings;
  sender: Sender;
  /** The agent that the client says it is, if it is a known one. */
  client: string | undefined;
  /** The client has given up. */
  signal: AbortSignal;
}

export interface Tool<Input = never> {
  description: string;
  input: z.ZodObject;
  /** A client may run such a tool without asking. */
  readOnly?: boolean;
  /** Gives the text for the model. What it throws reaches the model as an error. */
  run(input: Input, call: Call): Promise<string>;
}

/** A field that the tool does not have is an error, so that no agent believes it has passed one. */
export function defineTool<Shape extends z.ZodRawShape>(
  tool: Omit<Tool<z.output<z.ZodObject<Shape>>>, 'input'> & { input: Shape },
): Tool {
  return { ...tool, input: z.strictObject(tool.input) };
}

/** Clients give up on a call after a minute. */
const LONGEST_WAIT_S = 50;

export const waitSeconds = z
  .number()
  .min(0)
  .default(LONGEST_WAIT_S)
  .describe(`At most ${LONGEST_WAIT_S}. To wait longer, call again`);

export const waitMs = (seconds: number): number => Math.min(seconds, LONGEST_WAIT_S) * 1000;

export const patience = (seconds: number, { signal }: Call): Patience => ({
  deadline: Date.now() + waitMs(seconds),
  signal,
});

export const paragraphs = (...parts: (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join('\n\n');
