import { createInterface } from 'node:readline';
import { MusterError } from '@muster/protocol/errors';

/** Asks, and gives the answer. An empty one stands for the usual. */
export type Ask = (question: string) => Promise<string>;

/** One reader for all the questions, so that answers which are typed ahead or piped in are not lost. */
export function openQuestions(): Ask {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const lines = terminal[Symbol.asyncIterator]();
  let open = true;
  terminal.once('close', () => (open = false));
  return async (question) => {
    terminal.setPrompt(`${question} `);
    if (open) terminal.prompt();
    else process.stderr.write(`${question} `);
    const { value, done } = await lines.next();
    if (done || !process.stdin.isTTY) process.stderr.write('\n');
    if (done)
      throw new MusterError('usage', 'Set-up stopped, and what was answered stays. --yes asks nothing.');
    return value.trim();
  };
}
