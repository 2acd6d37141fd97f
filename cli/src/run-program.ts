import { MusterError } from '@muster/protocol/errors';
import { execa } from 'execa';

const TIMEOUT_MS = 100_000;

/** Runs one of the system's programs and gives its output, or fails with its last word. */
export async function runProgram([command = '', ...args]: string[], cwd?: string): Promise<string> {
  const result = await execa(command, args, { cwd, stdin: 'ignore', timeout: TIMEOUT_MS, reject: false });
  if (!result.failed) return result.stdout;
  const cause = result.stderr?.trim().split('\n').at(-1) || result.originalMessage || result.shortMessage;
  throw new MusterError('failed', `${command}: ${cause}`);
}
