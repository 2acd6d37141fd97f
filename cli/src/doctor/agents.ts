import { findProgram } from '@muster/agents/installed';
import { loadRegistry } from '@muster/agents/registry';
import { type Check, failed, ok, warning } from './check.ts';

export const agentChecks: Record<string, Check> = {
  agents({ home }) {
    const { manifests, problems } = loadRegistry(home.agents);
    const found = manifests.filter((manifest) => findProgram(manifest, process.env)).map(({ id }) => id);
    const none = warning('None was found on PATH. `muster agents` lists those that Muster knows.');
    return [
      found.length > 0 ? ok(found.join(', ')) : none,
      ...problems.map(({ message }) => failed(message)),
    ];
  },

  async hooks({ connect }) {
    const bus = await connect();
    const agents = (await bus.call('sessions.list', {})).filter(({ agent, pid }) => agent && pid);
    const explained = await Promise.all(agents.map(({ id }) => bus.call('status.explain', { id })));
    const silent = agents.filter((_, index) => explained[index]?.hooksSilent);
    return silent.map(({ name }) =>
      warning(
        `The hooks of ${name} are silent, so its status comes from other signals. See \`muster explain\`.`,
      ),
    );
  },
};
