import { type Build, holdBuild, ownBuild } from '@muster/config/builds';
import { Home } from '@muster/config/home';
import type { Settings } from '@muster/config/setting-table';
import { settingsOrDefaults } from '@muster/config/settings';
import { openLog } from '@muster/store/log';
import { Bus } from './client.ts';
import { type Emit, eventEmitter } from './events.ts';
import { Metrics } from './metrics.ts';
import { reviveSupervisor } from './revive.ts';
import type { Server } from './serve.ts';

/** What every one of Muster's background processes has. */
export interface Context extends Server {
  home: Home;
  build: Build;
  emit: Emit;
  /** The settings as they are now. */
  settings(): Settings;
  /** Starts the supervisor if it has died. */
  revive(): void;
}

/** Sets up this process. `runService` does it for a service; a host that adopts a terminal calls it itself. */
export function openContext(name: string): Context {
  const home = new Home();
  const log = openLog(home.log(name), name);
  process.on('unhandledRejection', (error) => log.error('A background task failed', { error }));
  process.on('uncaughtException', (error) => {
    log.error('Crashed', { error });
    process.exit(1);
  });

  const build = ownBuild();
  const report = (error: unknown): void => log.warn('Trouble in the background', { error });
  try {
    holdBuild(home, build.id);
  } catch (error) {
    report(error);
  }
  const revive = (): void => void reviveSupervisor(home).catch(report);
  const bus = Bus.of(home, { revive, report });
  // The fault itself stays out of the log, since it can quote a webhook's address.
  const broken = `${home.settings} is broken, so the defaults apply. \`muster config list\` names the fault.`;
  const settings = (): Settings => settingsOrDefaults(home, () => log.warn(broken));
  return { home, build, log, bus, metrics: new Metrics(), emit: eventEmitter(bus), settings, revive };
}
