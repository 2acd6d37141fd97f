/** Following a prompt from a command: to the agent, and on to its reply. */
import type { Bus } from '@muster/bus/client';
import type { OperationName, Output, Request } from '@muster/protocol/catalog';
import type { Prompt } from '@muster/protocol/driving';
import { isMusterError, MusterError } from '@muster/protocol/errors';
import { assertNotLost, assertPromptFits, hasGot } from '@muster/protocol/prompts';
import { printable } from '@muster/protocol/text';

/** The longest that one call waits. It is made again, so a service that restarts loses nothing. */
const ROUND_MS = 5000;
/** Calls in a row that may go unanswered, as when the service is killed in one or takes long to resume an agent. */
const ATTEMPTS = 6;

/** For a call that does no harm when it is made twice. */
export async function insist<N extends OperationName>(
  bus: Bus,
  name: N,
  input: Request<N>,
  deadline = Infinity,
): Promise<Output<N>> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await bus.call(name, input, { repeatable: true });
    } catch (error) {
      if (attempt === ATTEMPTS || Date.now() >= deadline || !isMusterError(error, 'timeout')) throw error;
    }
  }
}

export async function readPrompt(input: NodeJS.ReadStream): Promise<string> {
  if (input.isTTY) throw new MusterError('usage', 'Missing TEXT. Give it as an argument, or pipe it in.');
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of input as AsyncIterable<Buffer>) {
    assertPromptFits((size += chunk.length));
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  const text = bytes.toString();
  if (bytes.includes(0) || !Buffer.from(text).equals(bytes))
    throw new MusterError('usage', 'Standard input is not UTF-8 text. Convert it, or send its path.');
  return text;
}

/** How long the next call may wait. */
export function roundUntil(deadline: number): number {
  return Math.max(0, Math.min(ROUND_MS, Math.ceil(deadline - Date.now())));
}

export interface Patience {
  deadline: number;
  signal?: AbortSignal;
}

/** Makes a call that waits, again and again, until its answer will do or the time is up. Gives the last answer. */
export async function inRounds<T>(
  { deadline, signal }: Patience,
  call: (waitMs: number) => Promise<T>,
  willDo: (answer: T) => unknown,
): Promise<T> {
  for (;;) {
    const answer = await call(roundUntil(deadline));
    if (willDo(answer) || Date.now() >= deadline || signal?.aborted) return answer;
  }
}

/** The prompt once it has got that far. Throws if it ends unsent, or the time runs out. */
export async function followPrompt(
  bus: Bus,
  first: Prompt,
  until: 'settled' | 'ended',
  deadline = Infinity,
): Promise<Prompt> {
  let prompt = first;
  while (!hasGot(prompt, until)) {
    if (Date.now() >= deadline)
      throw new MusterError(
        'timeout',
        `Timed out, and the prompt to ${prompt.name} still waits. \`muster queue cancel ${prompt.id}\` takes it back.`,
      );
    const request = { prompt: prompt.id, until, waitMs: roundUntil(deadline) };
    prompt = await insist(bus, 'sessions.prompt', request, deadline);
  }
  return assertNotLost(prompt);
}

/** Says which happened, in its first word. */
export function describePrompt({ id, name, state, reason }: Prompt): string {
  if (state === 'started') return printable(`started: ${name} has begun its turn.`);
  if (state === 'typed') return printable(`typed: ${name} got the text and Enter.`);
  return printable(`queued: prompt ${id} waits for ${name}, since ${reason}.`);
}
