import { watch } from 'node:fs';
import { basename } from 'node:path';
import { BUILT_IN } from '@muster/agents/built-in';
import type { Manifest } from '@muster/agents/manifest';
import { loadRegistry, recognise } from '@muster/agents/registry';
import { StatusRules } from '@muster/agents/status-rules';
import { withinTime } from '@muster/agents/time-limit';
import type { Stop } from '@muster/bus/client';
import type { Context } from '@muster/bus/context';

/** Reading one signal takes well under this much processor time. What it takes beyond adds up as a debt. */
const ALLOWANCE_MS = 5;
/** The most that one agent's patterns can hold up the other sessions, before they are set aside. */
const MAX_DEBT_MS = 150;

const GENERIC = StatusRules.parse({});
const SHIPPED = new Map(BUILT_IN.map(({ id, status }) => [id, StatusRules.parse(status)]));
const TRUSTED = new Set([...SHIPPED.values()].map((rules) => JSON.stringify(rules)));

interface Entry {
  manifest: Manifest;
  /** Only a user's rules have one. */
  debt?: number;
}

/** The rules of each agent, as agents.toml has them now. */
export class Rulebook {
  #entries = new Map<string, Entry>();

  constructor(private readonly context: Pick<Context, 'home' | 'log'>) {
    this.reload();
  }

  /** Follows edits, and calls `changed` after each. */
  follow(changed: () => void): Stop {
    const { home } = this.context;
    const watcher = watch(home.root, (_, name) => {
      if (name !== basename(home.agents)) return;
      this.reload();
      changed();
    });
    return () => watcher.close();
  }

  /** Rules that have not changed keep their debt. */
  reload(): void {
    const entries = loadRegistry(this.context.home.agents).manifests.map((manifest): [string, Entry] => {
      const text = JSON.stringify(manifest.status);
      const before = this.#entries.get(manifest.id);
      const debt = JSON.stringify(before?.manifest.status) === text ? before?.debt : 0;
      return [manifest.id, { manifest, debt: TRUSTED.has(text) ? undefined : debt }];
    });
    this.#entries = new Map(entries);
  }

  manifest(agent: string | null): Manifest | undefined {
    return this.#entries.get(agent ?? '')?.manifest;
  }

  recognise(commandLine: string[] | null): string | null {
    const manifests = [...this.#entries.values()].map(({ manifest }) => manifest);
    return (commandLine && recognise(manifests, commandLine)?.id) ?? null;
  }

  problem(agent: string | null): string | null {
    const slow = (this.#entries.get(agent ?? '')?.debt ?? 0) > MAX_DEBT_MS;
    return slow
      ? `A status pattern of ${agent} is too slow, so its rules are set aside. Simplify it in agents.toml.`
      : null;
  }

  /** Gives a pure function the agent's rules. It may be stopped midway, and called again with others. */
  apply<T>(agent: string | null, use: (rules: StatusRules) => T): T {
    const entry = this.#entries.get(agent ?? '');
    if (entry?.debt === undefined) return use(entry?.manifest.status ?? GENERIC);
    while (entry.debt <= MAX_DEBT_MS) {
      const before = process.cpuUsage();
      const outcome = withinTime(MAX_DEBT_MS, () => use(entry.manifest.status));
      // Processor time, since a busy machine makes any pattern late.
      const { user, system } = process.cpuUsage(before);
      entry.debt = Math.max(0, entry.debt + (user + system) / 1000 - ALLOWANCE_MS);
      if (entry.debt > MAX_DEBT_MS) this.context.log.warn('A status pattern is too slow', { agent });
      if (outcome) return outcome.result;
    }
    return use(SHIPPED.get(entry.manifest.id) ?? GENERIC);
  }
}
