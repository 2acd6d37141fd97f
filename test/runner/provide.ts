/** Gets the programs that the suites run. A failure here only warns: the suites that need them then say so. */
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '@muster/protocol/errors';
import { namesIn, which } from '@muster/system/files';
import { execa } from 'execa';
import { folderOf, type Release, RELEASES } from '../rig/agents.ts';
import { quote } from '../rig/environment.ts';
import { CACHE, CACHED_TOOLS, SYSTEM_FOLDERS } from '../rig/paths.ts';

/** Each program, and the Debian package that has it. */
const TOOLS = {
  'nats-server': 'nats-server',
  curl: 'curl',
  fish: 'fish',
  git: 'git',
  htop: 'htop',
  less: 'less',
  ps: 'procps',
  tmux: 'tmux',
  vim: 'vim',
  zsh: 'zsh',
  ...(process.platform === 'linux' && {
    bwrap: 'bubblewrap',
    chromium: 'chromium',
    'dbus-daemon': 'dbus-daemon',
    'dbus-send': 'dbus-bin',
    dunst: 'dunst',
    'gnome-keyring-daemon': 'gnome-keyring',
    ip: 'iproute2',
    'secret-tool': 'libsecret-tools',
    rg: 'ripgrep',
    setpriv: 'util-linux',
    socat: 'socat',
    'systemd-analyze': 'systemd',
    unshare: 'util-linux',
    Xvfb: 'xvfb',
  }),
};

const warn = (error: unknown) => console.error(`Warning: ${messageOf(error)}`);

async function installAsRoot(packages: string[]) {
  const apt = execa({ env: { DEBIAN_FRONTEND: 'noninteractive' } });
  await apt`apt-get update`;
  await apt`apt-get install --yes --no-install-recommends ${packages}`;
}

/** Without root: downloads the packages and what they lack, unpacks them, and writes a launcher for each program. */
async function unpackIntoCache(packages: string[], programs: string[]) {
  const [state, root] = [join(CACHE, 'apt'), join(CACHE, 'debian')];
  for (const folder of ['lists/partial', 'archives/partial'])
    mkdirSync(join(state, folder), { recursive: true });
  const options = [`Dir::State::Lists=${state}/lists`, `Dir::Cache=${state}`, 'Debug::NoLocking=1'];
  const apt = [...options, `Dir::Cache::Archives=${state}/archives`].flatMap((option) => ['-o', option]);
  await execa`apt-get ${apt} update`;
  await execa`apt-get ${apt} install --download-only --reinstall --yes --no-install-recommends ${packages}`;
  for (const name of namesIn(join(state, 'archives')).filter((file) => file.endsWith('.deb'))) {
    await execa`dpkg-deb --extract ${join(state, 'archives', name)} ${root}`;
  }
  rmSync(state, { recursive: true });

  const triplet = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-linux-gnu`;
  const libraries = ['lib', 'usr/lib'].flatMap((lib) => [
    join(root, lib, triplet),
    join(root, lib, triplet, 'systemd'),
  ]);
  const folders = SYSTEM_FOLDERS.map((folder) => join(root, folder)).join(':');
  mkdirSync(CACHED_TOOLS, { recursive: true });
  for (const program of programs) {
    // Debian's `vim` is a link that only a real installation makes.
    const path = which(program, folders) ?? which(`${program}.basic`, folders);
    if (!path) throw new Error(`${program} was not in its package.`);
    const variables = `LD_LIBRARY_PATH=${quote(libraries.join(':'))} VIM=${quote(join(root, 'usr/share/vim'))}`;
    writeFileSync(join(CACHED_TOOLS, program), `#!/bin/sh\n${variables} exec ${quote(path)} "$@"\n`, {
      mode: 0o755,
    });
  }
}

export async function provideTools() {
  const path = [CACHED_TOOLS, ...SYSTEM_FOLDERS].join(':');
  const missing = Object.entries(TOOLS).filter(([program]) => !which(program, path));
  if (missing.length === 0) return;
  const programs = missing.map(([program]) => program);
  if (!which('apt-get', path)) return warn(`Install these with your package manager: ${programs.join(' ')}`);

  console.error(`Fetching ${programs.join(', ')}`);
  const packages = [...new Set(missing.map(([, name]) => name))];
  await (process.getuid?.() === 0 ? installAsRoot(packages) : unpackIntoCache(packages, programs)).catch(
    warn,
  );
}

/** Installs beside the final place and renames, so that a run which is cut short leaves no half of an agent. */
async function fetchAgent(release: Release) {
  const { npm, version } = RELEASES[release];
  console.error(`Fetching ${npm} ${version}`);
  mkdirSync(dirname(folderOf(release)), { recursive: true });
  const draft = mkdtempSync(`${folderOf(release)}.draft-`);
  try {
    // Their install scripts only put the platform's binary in place.
    writeFileSync(join(draft, 'package.json'), JSON.stringify({ allowScripts: { [npm]: true } }));
    await execa`npm install --prefix ${draft} --no-audit --no-fund --ignore-scripts=false ${npm}@${version}`;
    renameSync(draft, folderOf(release));
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

export async function provideAgents() {
  if (process.platform !== 'linux') return;
  const missing = (Object.keys(RELEASES) as Release[]).filter((release) => !existsSync(folderOf(release)));
  await Promise.all(missing.map((release) => fetchAgent(release).catch(warn)));
}
