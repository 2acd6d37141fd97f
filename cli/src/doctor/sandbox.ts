import { isMusterError } from '@muster/protocol/errors';
import { READ } from '@muster/protocol/patience';
import { callerEnv } from '../workspaces/options.ts';
import { type Check, failed, ok, warning } from './check.ts';

export const sandboxChecks: Record<string, Check> = {
  /** Having none is only a warning, since then no task runs. A wall that does not hold is a failure. */
  async sandbox({ connect }) {
    try {
      const probes = await (await connect()).call('tasks.probe', { env: callerEnv() }, READ);
      const advice = 'Check the sandbox.* settings, and run no task until this passes.';
      return probes.map(({ holds, detail }) => (holds ? ok(detail) : failed(`${detail}. ${advice}`)));
    } catch (error) {
      if (isMusterError(error, 'refused')) return [warning(error.message)];
      throw error;
    }
  },
};
