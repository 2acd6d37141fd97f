/** Which agents can take a task, and what they say of their models and their subscriptions. */
import { askModels, askWindows } from '@muster/agents/headless/ask';
import { type Login, readLogin } from '@muster/agents/headless/login';
import type { HeadlessRules } from '@muster/agents/headless/rules';
import { findProgram } from '@muster/agents/installed';
import type { Manifest } from '@muster/agents/manifest';
import { findAgent, loadRegistry } from '@muster/agents/registry';
import type { Question } from '@muster/agents/codex-server';
import type { Context } from '@muster/bus/context';
import type { Settings } from '@muster/config/setting-table';
import { listIn } from '@muster/config/setting-types';
import { messageOf } from '@muster/protocol/errors';
import type { UsageWindow } from '@muster/protocol/usage';
import { loginEnvironment } from '@muster/system/login';
import { canonical } from '@muster/system/paths';
import { currentWindows, sessionsSince } from './budgets/windows.ts';

type Env = Record<string, string>;

export interface Ready {
  id: string;
  manifest: Manifest;
  rules: HeadlessRules;
  /** With links resolved, since a link may pass through a hidden folder. */
  program: string;
  login: Login;
  /** The caller's variables, with the manifest's. */
  env: Env;
}

export interface Survey {
  ready: Ready[];
  unavailable: { id: string; reason: string }[];
}

const MINUTE_MS = 60_000;
const WEEK_MS = 7 * 24 * 60 * MINUTE_MS;
const MODELS_TIMEOUT_MS = 20_000;
const WINDOWS_TIMEOUT_MS = 5000;

export class Agents {
  private readonly answers = new Map<string, Promise<unknown>>();
  /** The last that each agent said, which stands while it does not answer. */
  private readonly asked = new Map<string, { time: string; windows: UsageWindow[] }>();

  constructor(private readonly context: Context) {}

  async environment(given: Env | undefined): Promise<Env> {
    return given ?? this.recall('login', MINUTE_MS, loginEnvironment);
  }

  survey(caller: Env, settings: Settings): Survey {
    const registry = loadRegistry(this.context.home.agents);
    const survey: Survey = { ready: [], unavailable: [] };
    const ids = [
      ...registry.manifests.map(({ id }) => id),
      ...registry.problems.flatMap(({ agent }) => agent?.toLowerCase() ?? []),
    ];
    for (const id of new Set(ids)) {
      try {
        const manifest = findAgent(registry, id);
        const { headless: rules, label, install } = manifest;
        const program = findProgram(manifest, caller);
        if (!rules)
          throw new Error(
            `${label} has no headless mode that Muster knows. docs/tasks.md shows how to add one.`,
          );
        if (listIn(settings['tasks.disabled']).includes(id))
          throw new Error(`${id} is in the setting tasks.disabled.`);
        if (!program)
          throw new Error(`${label} is not installed.${install ? ` Install it with: ${install}` : ''}`);
        const env = { ...caller, ...manifest.env };
        survey.ready.push({
          id,
          manifest,
          rules,
          program: canonical(program),
          login: readLogin(rules, env),
          env,
        });
      } catch (error) {
        survey.unavailable.push({ id, reason: messageOf(error) });
      }
    }
    return survey;
  }

  models(agent: Ready): Promise<string[]> {
    const ask = (): Promise<string[]> =>
      askModels(agent.rules, this.questionFor(agent, MODELS_TIMEOUT_MS)).catch(() => []);
    return Array.isArray(agent.rules.models)
      ? ask()
      : this.recall(`models ${agent.id} ${agent.program}`, 60 * MINUTE_MS, ask);
  }

  async windows(agents: Ready[]): Promise<Map<string, UsageWindow[]>> {
    const askable = agents.filter(({ rules, login }) => rules.windows && !login.billedByCall);
    const ask = async (agent: Ready): Promise<void> => {
      const windows = await askWindows(this.questionFor(agent, WINDOWS_TIMEOUT_MS)).catch(() => []);
      if (windows.length > 0) this.asked.set(agent.id, { time: new Date().toISOString(), windows });
    };
    const [sessions] = await Promise.all([
      sessionsSince(this.context, Date.now() - WEEK_MS),
      ...askable.map((agent) => this.recall(`windows ${agent.id}`, MINUTE_MS, () => ask(agent))),
    ]);
    const windowsOf = (id: string): UsageWindow[] => {
      const own = sessions.flatMap(({ agent, time, usage }) =>
        agent === id ? { time, windows: usage.windows } : [],
      );
      return currentWindows(own.concat(this.asked.get(id) ?? []), Date.now());
    };
    return new Map(agents.map(({ id }) => [id, windowsOf(id)]));
  }

  private questionFor({ program, env }: Ready, timeoutMs: number): Question {
    return { start: [program], env, cwd: this.context.home.path('run'), timeoutMs };
  }

  private recall<T>(key: string, forMs: number, ask: () => Promise<T>): Promise<T> {
    if (!this.answers.has(key)) {
      this.answers.set(key, ask());
      setTimeout(() => this.answers.delete(key), forMs);
    }
    return this.answers.get(key) as Promise<T>;
  }
}
