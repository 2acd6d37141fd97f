/** The variables of a rig. Nothing comes from the machine's own: no key, no proxy, and no way to its agents. */
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { BUILT_IN } from '@muster/agents/built-in';
import { namesIn } from '@muster/system/files';
import { CACHED_TOOLS, CLI, SYSTEM_FOLDERS } from './paths.ts';

const AGENT_PROGRAMS = new Set(BUILT_IN.flatMap(({ command }) => command));

/** No test may keep the machine awake or show on its desktop. On Linux, a rig has no D-Bus to show it on. */
const STAND_INS = {
  'systemd-inhibit': 'exec cat',
  caffeinate: 'exec cat',
  osascript: 'exit',
  'terminal-notifier': 'exit',
};

export function quote(word: string) {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The folder itself, or where it holds an agent, a mirror of all else in it. */
function withoutAgents(folder: string, mirror: string) {
  if (![...AGENT_PROGRAMS].some((name) => existsSync(join(folder, name)))) return folder;
  mkdirSync(mirror);
  for (const name of namesIn(folder)) {
    if (!AGENT_PROGRAMS.has(name)) symlinkSync(join(folder, name), join(mirror, name));
  }
  return mirror;
}

export function createEnvironment(root: string): Record<string, string> {
  const [home, bin, tmp] = ['home', 'bin', 'tmp'].map((name) => join(root, name)) as [string, string, string];
  for (const folder of [home, bin, tmp]) mkdirSync(folder);
  symlinkSync(process.execPath, join(bin, 'node'));
  writeFileSync(join(bin, 'muster'), `#!/bin/sh\nexec ${quote(process.execPath)} ${quote(CLI)} "$@"\n`, {
    mode: 0o755,
  });

  for (const [name, script] of Object.entries(STAND_INS))
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });

  const system = SYSTEM_FOLDERS.map((folder, index) => withoutAgents(folder, join(root, `system${index}`)));
  const path = [bin, CACHED_TOOLS, ...system].filter((folder) => existsSync(folder)).join(':');
  // A login shell takes the machine's PATH from /etc/profile.
  for (const file of ['.profile', '.bashrc'])
    writeFileSync(join(home, file), `PATH=${quote(path)}\nPS1='$ '\n`);

  return {
    HOME: home,
    MUSTER_HOME: join(root, 'm'),
    TMPDIR: tmp,
    PATH: path,
    USER: userInfo().username,
    SHELL: '/bin/bash',
    LANG: process.platform === 'linux' ? 'C.UTF-8' : 'en_US.UTF-8',
    TZ: 'UTC',
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
  };
}
