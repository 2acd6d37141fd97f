import { userInfo } from 'node:os';
import { MusterError } from '@muster/protocol/errors';
import { execa } from 'execa';

const LOGIN_TIMEOUT_MS = 10_000;

export function shellOf(env: NodeJS.ProcessEnv): string {
  return env.SHELL || userInfo().shell || '/bin/sh';
}

/** The environment of a fresh login, for a caller that has none of its own. */
export async function loginEnvironment(): Promise<Record<string, string>> {
  const shell = shellOf(process.env);
  // Start-up files print what they like, so the answer stands between two NULs.
  const script = `"$MUSTER_NODE" -e 'const n = String.fromCharCode(0); console.log(n + JSON.stringify(process.env) + n)'`;
  const { stdout } = await execa(shell, ['-l', '-i', '-c', script], {
    env: { MUSTER_NODE: process.execPath },
    stdin: 'ignore',
    timeout: LOGIN_TIMEOUT_MS,
    killSignal: 'SIGKILL',
    reject: false,
  });
  const printed = stdout?.split('\0').at(-2);
  if (!printed)
    throw new MusterError('failed', `${shell} gave no environment at login. Check its start-up files.`);
  const { MUSTER_NODE: _node, ...env } = JSON.parse(printed) as Record<string, string>;
  return env;
}
