import { type Check, ok, warning } from './check.ts';

const QUICKLY = { repeatable: true, timeoutMs: 3000 };

export const notifyChecks: Record<string, Check> = {
  async notifications({ connect }) {
    const channels = (await (await connect()).call('notify.channels', {}, QUICKLY)).filter(({ on }) => on);
    const faults = channels.flatMap(({ name, problem }) => (problem ? [warning(`${name}: ${problem}`)] : []));
    if (faults.length > 0) return faults;
    const names = channels.map(({ name, mutedUntil }) => (mutedUntil ? `${name} (muted)` : name));
    return [ok(names.join(', ') || 'Only the feed')];
  },

  async 'keep-awake'({ connect }) {
    const { problem } = await (await connect()).call('notify.awake', {}, QUICKLY);
    return problem
      ? [warning(`${problem} To do without, run \`muster config set awake.agents false\`.`)]
      : [];
  },
};
