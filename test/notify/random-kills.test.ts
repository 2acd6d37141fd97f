import { setTimeout as sleep } from 'node:timers/promises';
import { followChannel } from '@muster/bus/channel';
import type { Dispatch } from '@muster/protocol/notify';
import { lockHolder } from '@muster/system/lock';
import fc from 'fast-check';
import { expect } from 'vitest';
import { Changes } from '../rig/changes.ts';
import { test } from '../rig/test.ts';
import { actor, configure, crashNotify } from './support.ts';

const ROUNDS = Number(process.env.MUSTER_TEST_KILLS ?? 5);
/** From a verdict to the kill: before it is heard, within the delay, around the write, and after. */
const MOMENTS = fc.sample(fc.noBias(fc.integer({ min: 0, max: 110 })), { seed: 7, numRuns: ROUNDS });

test(
  "another service's channel gets each wait and each withdrawal once, whenever either side is killed",
  { timeout: 120_000 + ROUNDS * 10_000 },
  async ({ rig }) => {
    configure(rig, {});
    const bus = await rig.bus();
    const agents = [await actor(rig, 'a'), await actor(rig, 'b')];
    await bus.call('notify.channel', { channel: 'telegram', on: true });

    // What the channel has done is all that it keeps across its own restarts.
    const done: Dispatch[] = [];
    const changes = new Changes();
    const deliver = async (dispatch: Dispatch) => void (done.push(dispatch), changes.notify());
    const start = () => followChannel(bus, 'telegram', { after: done.at(-1)?.seq, deliver });
    const bodies = (action: string) =>
      done.flatMap((each) => (each.action === action ? each.alerts.map(({ body }) => body) : [])).sort();
    const asked: string[] = [];

    let stop = start();
    for (const [round, moment] of MOMENTS.entries()) {
      for (const agent of agents) {
        await agent.say('working');
        await agent.say('question', asked[asked.push(`${round} ${agent.id}`) - 1]);
      }
      await sleep(moment);
      stop();
      if (round % 5 === 4) process.kill(lockHolder(rig.home.lock('bus'))!.pid, 'SIGKILL');
      stop = start();
      await crashNotify(rig);
      await changes.until(
        () => bodies('raise').length >= asked.length,
        () => `${asked} in ${bodies('raise')}`,
      );
    }
    for (const agent of agents) await agent.say('working');
    await changes.until(
      () => bodies('withdraw').length >= asked.length,
      () => `${asked} in ${bodies('withdraw')}`,
    );
    stop();

    expect(bodies('raise')).toEqual(asked.toSorted());
    expect(bodies('withdraw')).toEqual(asked.toSorted());
    expect(await bus.call('notify.activity', {})).toHaveLength(asked.length);
  },
);
