/** The rig's own guards, on which the safety and the honesty of every other suite rest. */
import { existsSync } from 'node:fs';
import { identify } from '@muster/system/process';
import { expect, vi } from 'vitest';
import { API_KEY, MockModel } from '../rig/model/server.ts';
import { Rig } from '../rig/rig.ts';
import { test } from '../rig/test.ts';

test('closing a rig ends even a detached process that ignores signals', async () => {
  const rig = new Rig();
  const { stdout } = await rig.run(['sh', '-c', 'trap "" TERM HUP; sleep 600 >/dev/null 2>&1 & echo $!']);
  expect(identify(Number(stdout))).toBeDefined();
  await rig.close();
  expect([identify(Number(stdout)), existsSync(rig.root)]).toEqual([undefined, false]);
});

test('a rig starts no real agent outside the namespace', async ({ rig, onTestFinished }) => {
  vi.stubEnv('MUSTER_TEST_NAMESPACE', undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(rig.agent('claude')).rejects.toThrow('namespace');
});

test('the mock model answers only what its script and its API allow', async ({ onTestFinished }) => {
  const model = await MockModel.start();
  onTestFinished(() => model.close());
  const turn = {
    model: 'm',
    max_tokens: 1,
    stream: true,
    tools: [{ name: 'Read' }],
    messages: [{ role: 'user', content: 'hi' }],
  };
  const post = async (path, key, body) =>
    (
      await fetch(model.url + path, {
        method: 'POST',
        headers: { 'x-api-key': key },
        body: JSON.stringify(body),
      })
    ).status;

  model.script({ fail: 529 });
  expect([await post('/v1/messages', API_KEY, turn), await post('/v1/messages', API_KEY, turn)]).toEqual([
    529, 529,
  ]);
  model.script({ say: 'Hello.' }, { run: 'ls' });
  expect([await post('/v1/messages', API_KEY, turn), model.faults]).toEqual([200, []]);

  await post('/v1/other', API_KEY, turn);
  await post('/v1/messages', 'another', turn);
  await post('/v1/messages', API_KEY, { ...turn, messages: [] });
  await post('/v1/messages', API_KEY, turn);
  await post('/v1/messages', API_KEY, turn);
  const reasons = ['no such endpoint', 'wrong key', 'messages', 'does not offer Bash', 'no step for "hi"'];
  expect(model.faults).toEqual(reasons.map((reason) => expect.stringContaining(reason)));
});
