/** From a verdict to a webhook, less the deliberate delay, beside a bare post; and how a burst of 50 is folded. */
import { actor, configure, receiver } from '../../notify/support.ts';
import { inTurns, median, percentile, type Row, timed } from '../bench.ts';

const DELAY_MS = 200;
const BURST = 50;

export const measure: Row = async (rig) => {
  const hook = await receiver();
  const settings = { 'notify.webhook-url': `http://${hook.host}/alerts`, 'notify.webhook-format': 'ntfy' };
  configure(rig, { ...settings, 'notify.delay': `${DELAY_MS}ms` });
  const agent = await actor(rig, 'asker');
  let round = 0;
  const alert = async () => {
    await agent.say('working');
    const { since } = await agent.say('question', `Round ${++round}?`);
    const { at } = await hook.waitFor(`Round ${round}?`);
    return performance.timeOrigin + at - Date.parse(since) - DELAY_MS;
  };
  const post = () => timed(() => fetch(`http://${hook.host}/bare`, { method: 'POST', body: 'x' }));
  const [alerts = [], posts = []] = await inTurns(40, [alert, post]);
  const latency = (what: string, of: (samples: number[]) => number) => ({
    what,
    unit: 'ms',
    muster: of(alerts),
    peer: { name: 'bare post', value: of(posts) },
    target: { text: 'within 100 ms of the delay', met: of(alerts) <= 100 },
  });

  configure(rig, { ...settings, 'notify.delay': '1s' });
  const crowd = [];
  for (let index = 0; index < BURST; index++) crowd.push(await actor(rig, `agent-${index}`));
  const before = hook.posts.length;
  await Promise.all(crowd.map(({ say }) => say('done')));
  await hook.waitFor(' is done');
  await (await rig.bus()).call('notify.send', { text: 'The end' });
  await hook.waitFor('The end');
  const messages = hook.posts.length - before - 1;
  hook.close();

  return [
    latency('verdict to webhook, p50', median),
    latency('verdict to webhook, p95', (samples) => percentile(samples, 0.95)),
    {
      what: `${BURST} agents finish at once`,
      unit: 'posts',
      muster: messages,
      peer: { name: 'unfolded', value: BURST },
      target: { text: 'one message', met: messages === 1 },
    },
  ];
};
