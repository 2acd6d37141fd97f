import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { ifPresent } from '@muster/system/files';
import { isWithin } from '@muster/system/paths';
import type { Barrier } from './barrier.ts';
import { FolderWatch } from './folder-watch.ts';
import { Known } from './known.ts';
import type { Repository } from './repository.ts';

/** A change is told after this long, so that an agent's burst of edits costs one new reading. */
const SETTLE_MS = 1000;
/** Linux drops events in silence past 16,384 unread. After a burst near that, nothing known is trusted. */
const MAX_BURST = 8000;
/** Folders of a git directory that no answer depends on. */
const IRRELEVANT = new Set(['objects', 'logs', 'hooks', 'lfs', 'rr-cache', 'worktrees']);

/** The limit is shared with the user's editors, so a quarter is ours. Past it, the checkout read longest ago goes. */
export function watchBudget(): number {
  const limit = ifPresent(() => Number(readFileSync('/proc/sys/fs/inotify/max_user_watches', 'utf8')));
  return Math.min(Math.floor((limit ?? Infinity) / 4), 32_768);
}

interface Entry {
  repository: Repository;
  /** Tells a folder from a later one of the same name. */
  identity: string;
  watch: FolderWatch;
  known?: Known;
  /** The catching up of its watches, after the last reading. */
  extending?: Promise<void>;
  branch?: string | null;
  ignored: Set<string>;
  /** It has more folders than the whole budget, so git is asked each time. */
  unwatchable?: boolean;
  /** Set from a change until the next reading. */
  telling?: NodeJS.Timeout;
}

export interface CacheOptions {
  barrier: Barrier;
  budget: number;
  changed(root: string): void;
}

function skips({ repository: { root, gitDir, commonDir }, ignored }: Entry, folder: string): boolean {
  if (!isWithin(folder, commonDir)) return ignored.has(relative(root, folder));
  const inRefs = relative(commonDir, folder).split('/').includes('refs');
  return folder !== gitDir && !inRefs && IRRELEVANT.has(basename(folder));
}

/** Worktrees share their branches, and a commit in one is no news for the 199 others. */
function concerns({ repository: { gitDir, commonDir }, branch }: Entry, path: string): boolean {
  if (!isWithin(path, commonDir)) return true;
  return dirname(path) === gitDir ? ['HEAD', 'index'].includes(basename(path)) : path.endsWith(`/${branch}`);
}

/** Keeps what is known of the checkouts that were read lately, for as long as their files are seen not to change. */
export class Cache {
  /** The one that was read longest ago is first. */
  private readonly entries = new Map<string, Entry>();
  private burst = 0;
  private lastPath = '';

  constructor(private readonly options: CacheOptions) {}

  get watches(): number {
    return [...this.entries.values()].reduce((sum, { watch }) => sum + watch.size, 0);
  }

  get roots(): string[] {
    return [...this.entries.keys()];
  }

  async of(repository: Repository): Promise<Known> {
    await this.entries.get(repository.root)?.extending;
    if (!(await this.options.barrier.pass())) this.stop();
    const entry = this.entryOf(repository);
    clearTimeout(entry.telling);
    entry.telling = undefined;
    if (entry.known) return entry.known;
    const known = new Known(repository);
    if (entry.unwatchable) return known;
    entry.known = known;
    entry.extending = this.extend(entry, known);
    return known;
  }

  forget(root: string): void {
    const entry = this.entries.get(root);
    this.entries.delete(root);
    entry?.watch.close();
    clearTimeout(entry?.telling);
  }

  stop(): void {
    for (const root of this.roots) this.forget(root);
  }

  private entryOf(repository: Repository): Entry {
    const { root, gitDir } = repository;
    const identity = [root, gitDir]
      .map((path) => statSync(path))
      .map(({ ino, birthtimeMs }) => [ino, birthtimeMs])
      .join();
    if (this.entries.get(root)?.identity !== identity) this.forget(root);
    const entry: Entry = this.entries.get(root) ?? {
      repository,
      identity,
      ignored: new Set(),
      watch: new FolderWatch({
        skips: (folder) => skips(entry, folder),
        reserve: () => this.reserve(entry),
        changed: (path) => this.heard(entry, path),
      }),
    };
    this.entries.delete(root);
    this.entries.set(root, entry);
    return entry;
  }

  /** Only a status says which folders are ignored, so the first is read unwatched, and is not kept. */
  private async extend(entry: Entry, known: Known): Promise<void> {
    const { root, gitDir, commonDir } = entry.repository;
    const status = await known.status.catch(() => undefined);
    if (!status) return this.forget(root);
    entry.branch = status.branch;
    entry.ignored = new Set(status.ignored.map((path) => join(path, '.').replace(/\/$/, '')));
    try {
      if (await entry.watch.extend([root, gitDir, commonDir])) this.heard(entry, root);
    } catch {
      Object.assign(entry, { unwatchable: true, known: undefined });
      entry.watch.close();
    }
  }

  private reserve(entry: Entry): void {
    if (entry.unwatchable || this.entries.get(entry.repository.root) !== entry)
      throw new Error('Not watched');
    while (this.watches >= this.options.budget) {
      const oldest = [...this.entries.values()].find((other) => other !== entry && other.watch.size > 0);
      if (!oldest) throw new Error('Too many folders');
      this.forget(oldest.repository.root);
    }
  }

  private heard(entry: Entry, path: string): void {
    // Worktrees share folders, so one event comes here once for each of them, in a row.
    if (path !== this.lastPath && this.burst++ === 0) setImmediate(() => (this.burst = 0));
    this.lastPath = path;
    if (this.burst === MAX_BURST) {
      for (const root of this.roots) this.options.changed(root);
      return this.stop();
    }
    // Each `git status` of a prompt or an editor takes a lock. A write ends with an event for the file itself.
    if (path.endsWith('.lock') && isWithin(path, entry.repository.commonDir)) return;
    entry.known = undefined;
    if (concerns(entry, path))
      entry.telling ??= setTimeout(() => this.options.changed(entry.repository.root), SETTLE_MS);
  }
}
