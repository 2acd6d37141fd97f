/** Starting the supervisor. Any process may: a command the first time, and a service after it has died. */
import { spawn } from 'node:child_process';
import { closeSync, existsSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { currentBuild } from '@muster/config/builds';
import type { Home } from '@muster/config/home';
import { rotate } from '@muster/store/log';
import { which } from '@muster/system/files';
import { lockHolder, tryLock } from '@muster/system/lock';
import { type UserManager, userManager } from '@muster/system/systemd';
import { until } from '@muster/system/until';

/** Left by `muster down`, so that nothing starts Muster again until a command does. */
export const stoppedFile = (home: Home): string => home.path('run', 'stopped');

/** Where a process's own output goes: only the runtime's last words, since services use their logs. */
export const crashFile = (home: Home, name: string): string => home.path('logs', `${name}.stderr`);

/** Services outlive the shell that started them, so they get nothing of it but what describes the user. */
const INHERITED =
  /^(HOME|PATH|USER|LOGNAME|SHELL|LANG|LC_.+|TZ|TMPDIR|XDG_.+|DBUS_SESSION_BUS_ADDRESS|(WAYLAND_)?DISPLAY)$/;

const START_TIMEOUT_MS = 15_000;

/** Small young generations: these processes are many, live long and mostly wait. A host also collects by hand. */
const NODE_FLAGS = ['--max-semi-space-size=4', '--expose-gc'];

export function serviceCommand(folder: string, name: string): string[] {
  return [process.execPath, ...NODE_FLAGS, join(folder, `${name}.cjs`)];
}

/**
 * The ways to start the supervisor, best first. Under systemd, detaching does not leave the cgroup of the
 * terminal, login or unit that started it, and agents would end with that. A scope of its own does, but is
 * safe only for a user who lingers: anyone else's scopes end at their last logout.
 */
export function supervisorCommands(folder: string, manager?: UserManager, path?: string): string[][] {
  const direct = serviceCommand(folder, 'supervisor');
  const systemdRun = manager?.lingers && which('systemd-run', path);
  if (!systemdRun) return [direct];
  return [
    [systemdRun, '--user', '--scope', '--collect', '--quiet', '--description=Muster', ...direct],
    direct,
  ];
}

/** Opens a process's crash file for `spawn`, and closes it again afterwards. */
export function withCrashFile<T>(home: Home, name: string, start: (stderr: number | 'ignore') => T): T {
  let stderr: number;
  try {
    rotate(crashFile(home, name));
    stderr = openSync(crashFile(home, name), 'a', 0o600);
  } catch {
    // A full disk must not keep a service from coming back.
    return start('ignore');
  }
  try {
    return start(stderr);
  } finally {
    closeSync(stderr);
  }
}

/** Descriptors that no child may inherit. A host adds its terminals, which could not be hung up otherwise. */
export const privateDescriptors = new Set<number>();

function spawnDetached(home: Home, [command = '', ...args]: string[]): () => boolean {
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
  const env = { ...Object.fromEntries(inherited), MUSTER_HOME: home.root };
  const cover = openSync('/dev/null', 'r');
  const child = withCrashFile(home, 'supervisor', (stderr) => {
    const stdio = Array.from({ length: Math.max(2, ...privateDescriptors) + 1 }, (_, fd) =>
      fd === 2 ? stderr : privateDescriptors.has(fd) ? cover : 'ignore',
    );
    return spawn(command, args, { cwd: '/', env, detached: true, stdio });
  });
  closeSync(cover);
  let ended = false;
  for (const event of ['exit', 'error']) child.on(event, () => (ended = true));
  child.unref();
  return () => ended;
}

/** Starts the supervisor unless one runs, and says whether one does now. The caller holds the launch lock. */
export async function startSupervisor(home: Home): Promise<boolean> {
  const running = (): boolean => lockHolder(home.lock('supervisor')) !== undefined;
  const build = currentBuild(home);
  const folder = build && home.path('builds', build.id);
  for (const command of folder ? supervisorCommands(folder, userManager(), process.env.PATH) : []) {
    if (running()) break;
    const ended = spawnDetached(home, command);
    await until(() => running() || ended(), START_TIMEOUT_MS);
  }
  return running();
}

/** Starts the supervisor if it has died, but not if the user stopped it or another process is at it. */
export async function reviveSupervisor(home: Home): Promise<void> {
  const wanted = (): boolean =>
    !lockHolder(home.lock('supervisor')) &&
    !existsSync(stoppedFile(home)) &&
    currentBuild(home) !== undefined;
  const release = wanted() && tryLock(home.lock('launch'));
  if (!release) return;
  try {
    if (wanted()) await startSupervisor(home);
  } finally {
    release();
  }
}
