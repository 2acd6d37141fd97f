import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '@muster/config/home';
import { printable } from '@muster/protocol/text';
import { which } from '@muster/system/files';
import { canonical } from '@muster/system/paths';
import { execa } from 'execa';
import { isPlain } from './walls.ts';

/** The programs that run inside the sandbox on Muster's behalf, in the build. */
export const HELPERS = canonical(join(import.meta.dirname, 'sandbox'));
export const SECCOMP = join(HELPERS, 'seccomp', process.arch, 'apply-seccomp');

/** Each program, and the package that has it in most distributions. */
const NEEDED = { bwrap: 'bubblewrap', socat: 'socat', rg: 'ripgrep', bash: 'bash' };
const TRIAL = ['--unshare-user', '--unshare-net', '--unshare-pid', '--ro-bind', '/', '/', '--proc', '/proc'];

async function linuxLacks(path: string): Promise<string | undefined> {
  const missing = Object.entries(NEEDED).flatMap(([program, name]) => (which(program, path) ? [] : name));
  if (missing.length > 0)
    return `It needs ${missing.join(', ')}. On Debian or Ubuntu: sudo apt install ${missing.join(' ')}`;
  // Without it the library would go on, and leave Unix sockets open.
  if (!existsSync(SECCOMP))
    return `It has no filter for ${process.arch} processors. Use an x64 or arm64 machine.`;
  const options = { env: { PATH: path }, extendEnv: false, reject: false, timeout: 10_000 };
  const { failed, stderr } = await execa('bwrap', [...TRIAL, SECCOMP, 'true'], options);
  if (!failed) return undefined;
  return `It cannot start (${printable(stderr).slice(0, 200)}). Allow user namespaces, as docs/security.md shows for Ubuntu and containers.`;
}

/** Why no task can run here, and what to do about it. */
export async function whyNoSandbox(home: Home, path = ''): Promise<string | null> {
  const lack = !isPlain(canonical(home.root))
    ? 'It cannot name a folder with *, ? or brackets in its path. Set MUSTER_HOME to another.'
    : process.platform === 'linux'
      ? await linuxLacks(path)
      : !existsSync('/usr/bin/sandbox-exec') && 'It needs Linux or macOS.';
  return lack ? `No task runs without the sandbox. ${lack}` : null;
}
