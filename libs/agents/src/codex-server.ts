import { execa } from 'execa';
import type { Variables } from './installed.ts';

export interface Question {
  /** The program, and what comes before its own arguments. */
  start: readonly string[];
  flags?: string[];
  env: Variables;
  cwd: string;
  timeoutMs: number;
}

/** Asks `codex app-server` one thing. The result is undefined if it fails or takes too long. */
export async function askCodexServer(
  { start: [program = '', ...args], flags = [], env, cwd, timeoutMs }: Question,
  method: string,
  params?: object,
): Promise<unknown> {
  const server = execa(program, [...args, 'app-server', ...flags, '-c', 'features.plugins=false'], {
    cwd,
    env,
    extendEnv: false,
    stderr: 'ignore',
    timeout: timeoutMs,
    reject: false,
  });
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'muster', version: '1' } } },
    { method: 'initialized' },
    { id: 2, method, params },
  ];
  server.stdin.write(requests.map((request) => `${JSON.stringify(request)}\n`).join(''));

  let result: unknown;
  for await (const line of server) {
    if (!/^\{.*"id":2\b/.test(line)) continue;
    ({ result } = JSON.parse(line) as { result?: unknown });
    server.stdin.end();
  }
  return result;
}
