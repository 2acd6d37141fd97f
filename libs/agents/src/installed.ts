/** Whether an agent is on this machine, and in which release. */
import { homedir } from 'node:os';
import { which } from '@muster/system/files';
import { execa } from 'execa';
import type { Manifest } from './manifest.ts';

export type Variables = Record<string, string | undefined>;

/** Gemini takes three seconds on a busy machine. */
const VERSION_TIMEOUT_MS = 15_000;
const MAX_VERSION_BYTES = 64 << 10;

/** A relative path starts at the home folder, never at a session's folder, which a repository could fill. */
export function findProgram({ command, env: own }: Manifest, env: Variables): string | undefined {
  const home = env.HOME ?? homedir();
  return command.map((name) => which(name.replace(/^~\//, './'), own.PATH ?? env.PATH, home)).find(Boolean);
}

/** The first thing like `1.2.3` that the program prints, if it prints any in time. */
export async function askVersion(
  manifest: Manifest,
  program: string,
  env: Variables,
): Promise<string | undefined> {
  if (!manifest.version) return undefined;
  const { stdout, failed } = await execa(program, manifest.version, {
    env: { ...env, ...manifest.env },
    extendEnv: false,
    stdin: 'ignore',
    stderr: 'ignore',
    timeout: VERSION_TIMEOUT_MS,
    killSignal: 'SIGKILL',
    maxBuffer: MAX_VERSION_BYTES,
    reject: false,
  });
  return failed ? undefined : /\d{1,9}(\.\d{1,9}){1,3}/.exec(stdout)?.[0];
}

/** Says so, when a release is outside those that Muster is tested with. */
export function versionWarning({ label, verified }: Manifest, version: string): string | undefined {
  if (!verified) return undefined;
  const [oldest, newest] = verified;
  const { compare } = new Intl.Collator('en', { numeric: true });
  if (compare(version, oldest) < 0)
    return `${label} ${version} is older than ${oldest}, the first that Muster is tested with. Upgrade it if its status is wrong.`;
  if (compare(version, newest) <= 0) return undefined;
  return `${label} ${version} is newer than ${newest}, the last that Muster is tested with. If its status is wrong, \`muster explain\` says why.`;
}
