import { readdirSync, statfsSync, statSync } from 'node:fs';
import { findServer } from '@muster/bus/server-binary';
import { ownBuild } from '@muster/config/builds';
import { readChanges, settingsOrDefaults } from '@muster/config/settings';
import { ifPresent, which } from '@muster/system/files';
import { userManager } from '@muster/system/systemd';
import { runProgram } from '../run-program.ts';
import { type Check, failed, ok, warning } from './check.ts';

const LOW_DISK_BYTES = 200 << 20;

export const machineChecks: Record<string, Check> = {
  muster: () => [ok(`${ownBuild().version}, build ${ownBuild().id}, on Node ${process.versions.node}`)],

  home({ home }) {
    const { bavail, bsize } = statfsSync(home.root);
    if (statSync(home.root).mode & 0o077)
      return [failed(`Others can look into ${home.root}. Run chmod 700 on it.`)];
    if (bavail * bsize < LOW_DISK_BYTES)
      return [warning(`The disk of ${home.root} is nearly full. Free some space.`)];
    return [ok(home.root)];
  },

  store({ home }) {
    const paths =
      ifPresent(() => readdirSync(home.path('data'), { recursive: true, encoding: 'utf8' })) ?? [];
    const damaged = paths.filter((path) => /\.damaged[^/]*$/.test(path));
    return damaged.map((path) =>
      warning(`${home.path('data', path)} was damaged and is kept aside. Delete it when done.`),
    );
  },

  settings: ({ home }) => [ok(`${Object.keys(readChanges(home)).length} changed from the defaults`)],

  async 'nats-server'({ home }) {
    // The check above reports a broken settings file.
    const binary = findServer(home, settingsOrDefaults(home, () => {})['bus.server']);
    if (!binary)
      return [failed('Not found. Install it on PATH, or run `muster config set bus.server PATH`.')];
    return [ok(`${(await runProgram([binary, '--version'])).replace(/^.*: /, '')} at ${binary}`)];
  },

  curl: () =>
    which('curl', process.env.PATH)
      ? []
      : [warning("Not found. Install it, so that dialogs can be answered through agents' hooks.")],

  logout() {
    const manager = userManager();
    if (!manager) return [];
    const advice = 'systemd may end your agents when you log out. `muster autostart install` prevents that.';
    return [manager.lingers ? ok('You linger, so systemd keeps agents after a logout') : warning(advice)];
  },
};
