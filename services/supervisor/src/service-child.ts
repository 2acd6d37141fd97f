import { spawn } from 'node:child_process';
import type { Context } from '@muster/bus/context';
import { holdLifeline, type Lifeline } from '@muster/bus/lifeline';
import { serviceCommand, withCrashFile } from '@muster/bus/revive';
import { stopRole } from '@muster/bus/stop';
import { lockHolder } from '@muster/system/lock';
import { until } from '@muster/system/until';
import type { Child } from './supervised.ts';

const START_TIMEOUT_MS = 30_000;

/** A service of this build. One that runs another build is replaced, which is all that an upgrade is. */
export function serviceChild({ home, build }: Context, name: string): Child {
  const holder = (): unknown => lockHolder(home.lock(name));

  /** Starts it, and gives a way to ask whether it has already gone. */
  const launch = (): (() => boolean) => {
    const [command = '', ...args] = serviceCommand(build.folder, name);
    const child = withCrashFile(home, name, (stderr) =>
      spawn(command, args, { detached: true, stdio: ['ignore', 'ignore', stderr] }),
    );
    let gone = false;
    for (const event of ['exit', 'error']) child.on(event, () => (gone = true));
    return () => gone;
  };

  const reach = async (signal: AbortSignal): Promise<Lifeline> => {
    let gone: (() => boolean) | undefined;
    const lifeline = await until(async () => {
      signal.throwIfAborted();
      const held = await holdLifeline(home, name, signal);
      if (held || holder()) return held;
      gone ??= launch();
      if (gone()) throw new Error(`${name} stopped as it started. \`muster logs ${name}\` says why.`);
      return undefined;
    }, START_TIMEOUT_MS);
    if (lifeline) return lifeline;
    await stopRole(home, name);
    throw new Error(
      `${name} did not start in ${START_TIMEOUT_MS / 1000} s. \`muster logs ${name}\` may say why.`,
    );
  };

  return {
    name,
    async start(signal) {
      let lifeline = await reach(signal);
      if (lifeline.build !== build.id) {
        await stopRole(home, name);
        lifeline = await reach(signal);
      }
      return { pid: lifeline.pid, build: lifeline.build, ended: lifeline.cut };
    },
  };
}
