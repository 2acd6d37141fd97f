/**
 * Services, hosts and hooks run from a copy of the build in the home, so that replacing or deleting the
 * package breaks nothing that runs.
 */
import { cpSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MusterError } from '@muster/protocol/errors';
import { readText } from '@muster/store/json';
import { namesIn } from '@muster/system/files';
import { fromTag, isAlive, tagOf } from '@muster/system/process';
import type { Home } from './home.ts';

export interface Build {
  /** A hash of its content. */
  id: string;
  version: string;
  time: string;
  folder: string;
}

const CURRENT = 'current';
const HOLDERS = 'holders';

function readBuild(folder: string): Build | undefined {
  const text = readText(join(folder, 'build.json'));
  return text ? { ...(JSON.parse(text) as Build), folder } : undefined;
}

/** The build that this code was bundled into. */
export function ownBuild(): Build {
  const build = readBuild(import.meta.dirname);
  if (!build)
    throw new MusterError('failed', 'This copy of Muster is incomplete. Build or install it again.');
  return build;
}

/** The build that the services of this home should run. */
export function currentBuild(home: Home): Build | undefined {
  return readBuild(home.path('builds', CURRENT));
}

/** By version, then build time. Upgrades only move forward. */
export function isNewer(build: Build, than: Build | undefined): boolean {
  if (!than) return true;
  if (build.id === than.id) return false;
  const [ours, theirs] = [build, than].map(({ version }) => version.split(/[.-]/, 3).map(Number));
  const ahead = ours?.map((part, index) => part - (theirs?.[index] ?? 0)).find(Boolean);
  return ahead ? ahead > 0 : build.time > than.time;
}

/** Copies a build into the home and makes it the current one. The caller holds the launch lock. */
export function installBuild(home: Home, build: Build): void {
  const folder = home.path('builds', build.id);
  const draft = home.path('builds', '.draft');
  rmSync(draft, { recursive: true, force: true });
  if (!existsSync(folder)) {
    cpSync(build.folder, draft, { recursive: true });
    renameSync(draft, folder);
  }
  // The same content may come back with a later time, as when a change is undone.
  if (folder !== build.folder) cpSync(join(build.folder, 'build.json'), join(folder, 'build.json'));
  symlinkSync(build.id, draft);
  renameSync(draft, home.path('builds', CURRENT));
}

/** Keeps a build in the home for as long as a process lives. */
export function holdBuild(home: Home, id: string, pid = process.pid): void {
  const folder = home.path('builds', id, HOLDERS);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, tagOf(pid)), '');
}

/** Whether any live process holds the build. Dead holders are forgotten on the way. */
export function isHeld(home: Home, id: string): boolean {
  const folder = home.path('builds', id, HOLDERS);
  const tags = namesIn(folder);
  const dead = tags.filter((tag) => !isAlive(fromTag(tag)));
  for (const tag of dead) rmSync(join(folder, tag), { force: true });
  return dead.length < tags.length;
}

export function installedBuilds(home: Home): string[] {
  return namesIn(home.path('builds')).filter((name) => name !== CURRENT && !name.startsWith('.'));
}

/** Removes the builds that nothing uses, and names them. The caller holds the launch lock. */
export function removeUnusedBuilds(home: Home): string[] {
  const current = currentBuild(home)?.id;
  const unused = installedBuilds(home).filter((id) => !isHeld(home, id) && id !== current);
  for (const id of unused) rmSync(home.path('builds', id), { recursive: true, force: true });
  return unused;
}
