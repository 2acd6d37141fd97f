/** The file and the commands that make the system start Muster: a systemd user unit, or a launchd agent. */
import { readFileSync, rmSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { messageOf, MusterError } from '@muster/protocol/errors';
import { readText } from '@muster/store/json';
import { note } from './output/print.ts';
import { runProgram } from './run-program.ts';

type Variables = Record<'MUSTER_HOME' | 'PATH', string>;

export interface Autostart {
  file: string;
  template: string;
  fill(template: string, variables: Variables): string;
  /** Run after the file is written. */
  enable: string[][];
  /** Run before it is deleted. They leave Muster running. */
  disable: string[][];
}

const SIGNATURE = 'Written by `muster autostart install`';

const systemd = (): Autostart => ({
  file: join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd', 'user', 'muster.service'),
  template: 'muster.service',
  fill: (template, variables) =>
    template.replace(/^Environment="(\w+)=.*$/gm, (_, name: keyof Variables) => {
      return `Environment=${JSON.stringify(`${name}=${variables[name]}`).replaceAll('%', '%%')}`;
    }),
  enable: [
    ['systemctl', '--user', 'daemon-reload'],
    ['systemctl', '--user', 'enable', '--now', 'muster.service'],
    // Without this, systemd ends all of the user's processes at their last logout.
    ['loginctl', 'enable-linger', userInfo().username],
  ],
  disable: [['systemctl', '--user', 'disable', 'muster.service']],
});

const launchd = (): Autostart => ({
  file: join(homedir(), 'Library', 'LaunchAgents', 'muster.plist'),
  template: 'muster.plist',
  fill: (template, variables) =>
    template.replace(/\{\{(\w+)\}\}/g, (_, name: keyof Variables) =>
      variables[name].replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`),
    ),
  // launchd reads the folder at each login, and Muster is running already.
  enable: [],
  disable: [],
});

export function autostartFor(platform: NodeJS.Platform): Autostart {
  return platform === 'darwin' ? launchd() : systemd();
}

export function renderAutostart(
  { template, fill }: Autostart,
  buildFolder: string,
  musterHome: string,
): string {
  const folders = [dirname(process.execPath), ...(process.env.PATH ?? '').split(delimiter)];
  const PATH = [...new Set(folders.filter((folder) => isAbsolute(folder)))].join(delimiter);
  return fill(readFileSync(join(buildFolder, 'deploy', template), 'utf8'), { MUSTER_HOME: musterHome, PATH });
}

export function isOurs({ file }: Autostart): boolean {
  return readText(file)?.includes(SIGNATURE) ?? false;
}

/** Whether Muster's file is there. Someone else's file of that name is never touched. */
export function isInstalled(autostart: Autostart): boolean {
  const { file } = autostart;
  if (isOurs(autostart)) return true;
  if (readText(file) === undefined) return false;
  throw new MusterError(
    'refused',
    `${file} was not written by Muster, and was left as it is. Move it away first.`,
  );
}

export async function removeAutostart({ file, disable }: Autostart): Promise<void> {
  for (const command of disable) await runProgram(command).catch((error: unknown) => note(messageOf(error)));
  rmSync(file);
}
