/** One hook, run as an agent runs it, with Muster up and with Muster down, beside a Node that does nothing. */
import { execFileSync } from 'node:child_process';
import { inTurns, median, type Row, timed } from '../bench.ts';
import { timeNode } from './ls.ts';

const COMMAND = 'sh "$MUSTER_HOOKS/post.sh" claude';
const PAYLOAD = JSON.stringify({
  hook_event_name: 'PostToolUse',
  tool_name: 'Bash',
  tool_response: 'x'.repeat(2000),
});

export const measure: Row = async (rig) => {
  const bus = await rig.bus();
  const { env: session } = await bus.call('status.track', { id: 'bench', name: 'bench', agent: 'claude' });
  const env = { ...rig.env, ...session, MUSTER_HOOKS: rig.home.path('builds/current/hooks') };
  const hook = () => timed(() => execFileSync('/bin/sh', ['-c', COMMAND], { env, input: PAYLOAD }));

  const compare = async (what: string) => {
    const samples = await inTurns(40, [hook, () => timeNode(rig, '-e', '0')]);
    const [muster = 0, value = 0] = samples.map(median);
    return { what, unit: 'ms', muster, peer: { name: 'node -e 0', value } };
  };

  const up = await compare('a hook');
  await rig.ok('down');
  const target = { text: 'at most a third', met: up.muster <= up.peer.value / 3 };
  return [{ ...up, target }, await compare('a hook, with Muster down')];
};
