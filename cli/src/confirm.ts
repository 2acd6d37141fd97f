import { createInterface } from 'node:readline';

export const canAsk = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

/** Only a yes is a yes: Enter, Ctrl-C and Ctrl-D are all no. */
export function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    terminal.once('close', () => resolve(false));
    terminal.question(`${question} [y/N] `, (answer) => {
      resolve(/^y(es)?$/i.test(answer.trim()));
      terminal.close();
    });
  });
}
