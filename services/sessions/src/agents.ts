import { hasExtension } from '@muster/agents/hooks/gemini';
import { askVersion, findProgram, versionWarning } from '@muster/agents/installed';
import type { Manifest } from '@muster/agents/manifest';
import { loadRegistry } from '@muster/agents/registry';
import type { Context } from '@muster/bus/context';
import type { Agent } from '@muster/protocol/agents';
import type { Input, Output } from '@muster/protocol/catalog';
import { loginEnvironment } from '@muster/system/login';
import type { Env } from './environment.ts';

function hooksOf({ hooks, env: own }: Manifest, env: Env): Agent['hooks'] {
  if (hooks === 'none') return 'none';
  return hooks === 'gemini' && !hasExtension({ ...env, ...own }) ? 'optional' : 'on';
}

async function describeAgent(manifest: Manifest, env: Env, versions: boolean): Promise<Agent> {
  const path = findProgram(manifest, env);
  const version = versions && path ? await askVersion(manifest, path, env) : undefined;
  return {
    id: manifest.id,
    label: manifest.label,
    path: path ?? null,
    install: manifest.install ?? null,
    version: version ?? null,
    verified: manifest.verified ?? null,
    warning: (version && versionWarning(manifest, version)) ?? null,
    hooks: hooksOf(manifest, env),
    modes: Object.entries(manifest.modes).map(([name, { summary }]) => ({ name, summary })),
  };
}

export async function listAgents(
  { home }: Context,
  request: Input<'sessions.agents'>,
): Promise<Output<'sessions.agents'>> {
  const env = request.env ?? (await loginEnvironment());
  const { manifests, problems } = loadRegistry(home.agents);
  const agents = await Promise.all(
    manifests.map((manifest) => describeAgent(manifest, env, request.versions)),
  );
  return { agents, problems };
}
