/**
 * Masters are not close-on-exec, and a terminal cannot be hung up while any process holds its master.
 * So every child of a host is started here, with /dev/null in the place of each.
 */
import { type ChildProcess, type IOType, spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { privateDescriptors } from '@muster/bus/revive';

let devNull: number | undefined;

export function spawnChild(
  command: string,
  args: string[],
  given: (IOType | number)[],
  env: NodeJS.ProcessEnv = process.env,
): ChildProcess {
  devNull ??= openSync('/dev/null', 'r');
  const stdio = Array.from(
    { length: Math.max(given.length - 1, ...privateDescriptors) + 1 },
    (_, fd) => given[fd] ?? (privateDescriptors.has(fd) ? devNull : 'ignore'),
  );
  return spawn(command, args, { stdio, env, cwd: '/', detached: true });
}

/** Runs a system tool and returns what it printed. */
export async function runTool(command: string, args: string[]): Promise<string> {
  const child = spawnChild(command, args, ['ignore', 'pipe', 'pipe'], {
    PATH: `/usr/bin:/bin:${process.env.PATH}`,
  });
  const [, output, complaint] = await Promise.all([
    once(child, 'exit'),
    child.stdout ? text(child.stdout) : '',
    child.stderr ? text(child.stderr) : '',
  ]);
  if (complaint !== '' && child.exitCode !== 0) throw new Error(complaint.trim());
  return output;
}
