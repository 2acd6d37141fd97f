import { Down, pack, packedLength, STRIDE, unpack, Up } from '@muster/protocol/wire';
import { expect, test } from 'vitest';
import { Link } from './link.ts';

test('output is acknowledged only once it has been shown, so a slow viewer holds the host back', async () => {
  const [receivers, sent, drawing] = [[], [], []];
  const line = {
    machine: 'm',
    subscribe: (_, receive) => (receivers.push(receive), () => undefined),
    whileConnected: () => () => undefined,
    call: async () => ({}),
    publish: (_, message) => sent.push(unpack(message)),
  };
  const link = new Link(line, 't', { output: () => new Promise((shown) => drawing.push(shown)) });
  await link.open({});

  let count = 0;
  const deliver = (kind, body) =>
    receivers[0]({ data: pack({ kind, body, count: (count += packedLength(body)) }) });
  deliver(Down.output, new Uint8Array(STRIDE));
  const first = count;
  deliver(Down.output, new Uint8Array(STRIDE));
  deliver(Down.ping, new Uint8Array());
  link.type('keys', new Uint8Array(1));
  for (const shown of drawing) await shown();

  expect(sent).toMatchObject([
    { kind: Up.keys, count: 0 },
    { kind: Up.ack, count: first },
    { kind: Up.ack, count },
  ]);
});
