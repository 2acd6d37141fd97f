import { MusterError } from '@muster/protocol/errors';
import { expect, onTestFinished, test, vi } from 'vitest';
import { followChannel } from './channel.ts';
import { watchView } from './views.ts';

vi.mock('./views.ts');

/** A channel that fails with `fault.error`, on a clock of its own. `tries` has each try's second and dispatch. */
function setUp(error) {
  vi.useFakeTimers({ now: 0 });
  const [records, tries, acknowledged, fault] = [new Map(), [], [], { error }];
  let changed;
  vi.mocked(watchView).mockImplementation((_bus, _view, listener) => {
    changed = listener;
    return { records, ready: Promise.resolve(), stop() {} };
  });
  const bus = { call: async (name, { seq }) => name === 'notify.acknowledge' && acknowledged.push(seq) };
  const stop = followChannel(bus, 'webhook', {
    async deliver({ seq }) {
      tries.push(`${Date.now() / 1000}:${seq}`);
      if (fault.error) throw fault.error;
    },
  });
  onTestFinished(() => {
    stop();
    vi.useRealTimers();
  });
  const add = (seq, thenWaitMs) => {
    changed(
      String(seq),
      records.set(String(seq), { seq, channel: 'webhook', action: 'raise' }).get(String(seq)),
    );
    return vi.advanceTimersByTimeAsync(thenWaitMs);
  };
  return { add, tries, acknowledged, fault };
}

test('a dispatch that keeps failing is given up after six tries', async () => {
  const { add, tries, acknowledged } = setUp(new Error('down'));
  await add(1, 3_600_000);
  expect([tries.join(' '), acknowledged]).toEqual(['0:1 1:1 5:1 20:1 60:1 240:1', [1]]);
});

test('one that is refused is not tried again', async () => {
  const { add, tries, acknowledged } = setUp(new MusterError('refused', 'Too long.'));
  await add(1, 3_600_000);
  expect([tries, acknowledged]).toEqual([['0:1'], [1]]);
});

test('a new dispatch ends the pause, and goes after the one that failed', async () => {
  const { add, tries, fault } = setUp(new Error('down'));
  await add(1, 100_000);
  fault.error = undefined;
  await add(2, 0);
  expect(tries.slice(-3)).toEqual(['60:1', '100:1', '100:2']);
});
