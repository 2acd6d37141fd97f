import { isHosted } from '@muster/protocol/hosted';
import { callerEnv } from '../workspaces/options.ts';
import { type Check, ok, warning } from './check.ts';

export const githubChecks: Record<string, Check> = {
  /** Only a warning, since all else works without GitHub. */
  async github({ connect }) {
    const bus = await connect();
    const running = (await bus.call('supervisor.list', {})).some(
      ({ name, pid }) => name === 'workspaces' && pid,
    );
    if (!running || !(await bus.call('workspaces.list', {})).some(isHosted)) return [];
    const hosts = await bus.call('github.hosts', { env: callerEnv() }, { timeoutMs: 60_000 });
    return hosts.map(({ host, login, problem }) => (problem ? warning(problem) : ok(`${host}, as ${login}`)));
  },
};
