/** Holds the system awake through a program that ends when this process does, however that ends. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { isErrno, messageOf } from '@muster/protocol/errors';

export interface Hold {
  release(): void;
  /** Resolves when it is no longer held, for whatever reason. */
  lost: Promise<unknown>;
}

const TIMEOUT_MS = 5000;

/** Best first. Outside a local login, the default policy allows only the idle lock. */
function holders(platform: string): string[][] {
  if (platform === 'darwin') return [['caffeinate', '-i']];
  const who = ['--who=Muster', '--why=Agents are working'];
  return ['idle:sleep', 'idle'].map((what) => ['systemd-inhibit', `--what=${what}`, ...who]);
}

/** The holder runs `cat` on a pipe from here. Its echo proves the hold, and the end of the pipe frees it. */
async function holdWith([program = '', ...args]: string[]): Promise<Hold> {
  const child = spawn(program, [...args, 'cat'], { stdio: 'pipe' });
  await once(child, 'spawn');
  // The pipe breaks when the holder is refused, which its exit reports.
  child.stdin.on('error', () => {}).write('\n');
  const release = (): void => void child.stdin.destroy();
  const [lost, said] = [once(child, 'exit').finally(release), text(child.stderr)];
  const timer = setTimeout(() => child.kill(), TIMEOUT_MS);
  const held = await Promise.race([once(child.stdout, 'data').then(() => true), lost.then(() => false)]);
  clearTimeout(timer);
  if (held) return { release, lost };
  throw new Error(`${program}: ${(await said).trim().split('\n')[0] || 'it took no hold'}`);
}

export async function inhibitSleep(): Promise<Hold> {
  let reason = '';
  for (const command of holders(process.platform)) {
    try {
      return await holdWith(command);
    } catch (error) {
      reason = isErrno(error, 'ENOENT') ? `${command[0]} is not installed` : messageOf(error);
    }
  }
  throw new Error(`The system cannot be kept awake (${reason}).`);
}
