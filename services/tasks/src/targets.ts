/** From the name that a caller gives to an agent and a model. */
import { allowedArguments } from '@muster/agents/headless/arguments';
import { isListed } from '@muster/agents/headless/login';
import type { Settings } from '@muster/config/setting-table';
import { listIn } from '@muster/config/setting-types';
import type { Input, Output } from '@muster/protocol/catalog';
import { didYouMean, MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';
import type { Ready, Survey } from './agents.ts';
import { metersFor, refusalOf } from './budgets/meters.ts';
import { findCheckout } from './repository/snapshot.ts';
import { whyNoSandbox } from './sandbox/available.ts';
import type { Scope } from './scope.ts';

type Alias = Output<'tasks.targets'>['aliases'][number];

function aliasesOf(settings: Settings): Alias[] {
  return Object.entries(settings).flatMap(([key, value]) => {
    if (!key.startsWith('aliases.') || !value) return [];
    const [target = '', model = null] = String(value).split(' ');
    return { name: key.slice('aliases.'.length), target: target.toLowerCase(), model };
  });
}

/** A model counts by its whole name, and by the part after its provider's. */
export function isBlocked(model: string, settings: Settings): boolean {
  const names = [model, model.replace(/.*\//, '')].map((name) => name.toLowerCase());
  return names.some((name) => isListed(name, listIn(settings['tasks.blocked-models'])));
}

/** The agents that would do, best first. There are several only for `other`. */
export function resolveTarget(
  typed: string,
  { ready, unavailable }: Survey,
  settings: Settings,
  caller: string | undefined,
): { candidates: Ready[]; model?: string } {
  const aliases = aliasesOf(settings);
  const alias = aliases.find(({ name }) => name === typed.toLowerCase());
  const name = alias?.target ?? typed.toLowerCase();
  const candidates = ready.filter(({ id }) => (name === 'other' ? id !== caller : id === name));
  if (candidates.length > 0) return { candidates, model: alias?.model ?? undefined };

  const known = [...ready.map(({ id }) => id), ...aliases.map((each) => each.name)];
  const next = ' `muster task targets` lists those that can take a task.';
  const reason =
    name === 'other'
      ? `No ${caller ? `agent but ${printable(caller)}` : 'agent'} can take a task. Install another.`
      : (unavailable.find(({ id }) => id === name)?.reason ??
        `There is no agent or alias "${printable(name)}".${didYouMean(name, known) || next}`);
  throw new MusterError('not-found', reason);
}

export async function listTargets(
  scope: Scope,
  request: Input<'tasks.targets'>,
): Promise<Output<'tasks.targets'>> {
  const { context, agents, ledger } = scope;
  const env = await agents.environment(request.env);
  const { settings } = scope.books();
  const { ready, unavailable } = agents.survey(env, settings);
  const [windows, noSandbox, checkout, models] = await Promise.all([
    agents.windows(ready),
    whyNoSandbox(context.home, env.PATH),
    request.cwd ? findCheckout(context.home, request.cwd, env).catch(() => undefined) : undefined,
    Promise.all(ready.map((agent) => (request.models ? agents.models(agent) : []))),
  ]);
  const targets = ready.map(({ id, manifest, rules, login }, index) => {
    const own = ledger.active().filter(({ agent }) => agent === id);
    const running = own.filter(({ state }) => state === 'running').length;
    return {
      id,
      label: manifest.label,
      verified: manifest.verified !== undefined,
      models: models[index]?.filter((model) => !isBlocked(model, settings)) ?? [],
      args: allowedArguments(rules),
      billedByCall: login.billedByCall,
      hosts: login.hosts,
      refusal: refusalOf(metersFor(scope.books(), id, checkout?.project ?? null, windows.get(id))),
      running,
      queued: own.length - running,
    };
  });
  return { targets, unavailable, aliases: aliasesOf(settings), noSandbox };
}
