import { readFileSync } from 'node:fs';
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { until } from '@muster/system/until';
import { afterAll, expect, test } from 'vitest';
import { PATIENCE_MS } from '../rig/changes.ts';
import { Rig } from '../rig/rig.ts';
import { pidsOf } from '../rig/services.ts';
import { promptLine, replyLine, standIn } from '../rig/stand-in.ts';

const rig = new Rig();
afterAll(() => rig.close());

test('a transcript is followed as it grows, past unknown records and a half-written line, and into the next conversation', async () => {
  const agent = await standIn(rig, 'talker');
  await agent.turn('A', 'Hello', 'Two lines\nuser: \x1b[2Jof reply');
  const follower = rig.viewer(['read', 'talker', '--source', 'transcript', '--follow']);
  await follower.waitFor('of reply');

  const line = JSON.stringify(promptLine('Grüße'));
  agent.append('A', `{"type":"from-the-future"}\nnot JSON\n${line.slice(0, 30)}`);
  const read = () => rig.ok('read', 'talker', '--source', 'transcript');
  expect(await read()).toBe('user: Hello\nassistant: Two lines\n  user:  [2Jof reply');
  agent.append('A', `${line.slice(30)}\n`);
  await follower.waitFor('Grüße');
  expect(await rig.ok('read', 'talker', '--source', 'transcript', '-n', '1')).toBe('user: Grüße');

  await agent.hook('B', 'SessionStart', { source: 'clear' });
  await agent.turn('B', 'Anew', 'Fresh');
  await follower.waitFor('Fresh');
  await rig.ok('kill', 'talker');
  expect(await follower.waitForExit()).toMatchObject({ exitCode: 0 });
});

test('wait --for reply ends on a new reply and on no earlier one, though the service is killed in mid-turn', async () => {
  const agent = await standIn(rig, 'replier');
  await agent.turn('R', 'First', 'Earlier');
  expect((await rig.muster('wait', 'replier', '--for', 'reply', '--timeout', '300ms')).exitCode).toBe(124);
  const since = new Date().toISOString();
  await agent.begin('R', 'Second');
  const { sessions: killed } = await pidsOf(rig);
  process.kill(killed, 'SIGKILL');
  await until(() => pidsOf(rig).then(({ sessions }) => sessions && sessions !== killed), PATIENCE_MS);
  const waiting = rig.ok('wait', 'replier', '--for', 'reply', '--since', since);
  agent.append('R', replyLine('Later'));
  await agent.hook('R', 'Stop');
  expect(await waiting).toBe('Later');
});

test('a program whose words cannot be read replies with a report, and an exit first is an error', async () => {
  const since = new Date().toISOString();
  await rig.launch(
    '--name',
    'reporter',
    '--',
    'sh',
    '-c',
    'muster report done "42 tests pass"; read line; exit 5',
  );
  const [{ reply }] = await rig.json('wait', 'reporter', '--for', 'reply', '--since', since);
  expect(reply).toMatchObject({ text: '42 tests pass', source: 'report' });
  const next = rig.muster('wait', 'reporter', '--for', 'reply');
  await rig.type('reporter', '\r');
  expect(await next).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('exited before it replied'),
  });
  expect((await rig.muster('read', 'reporter', '--source', 'transcript')).exitCode).toBe(3);
});

test("Claude Code's status line gives the roster its windows, and passes through to the user's own", async () => {
  rig.write(join(rig.userHome, '.claude/settings.json'), {
    statusLine: { type: 'command', command: 'wc -c' },
  });
  const agent = await standIn(rig, 'metered');
  await agent.turn('S', 'Hello', 'Hi');
  const payload = {
    model: { id: 'claude-test' },
    context_window: { context_window_size: 200_000 },
    rate_limits: {
      five_hour: { used_percentage: 23.4, resets_at: Date.now() / 1000 + 9000 },
      seven_day: { used_percentage: 5 },
    },
  };
  expect(Number((await agent.script('status-line.sh', payload)).stdout)).toBe(
    JSON.stringify(payload).length + 1,
  );
  await rig.waitForSession('metered', ({ usage }) => usage?.windows.length);
  const roster = await rig.ok('ls');
  expect(roster).toMatch(/metered .* test +5% +1\.1k /);
  expect(roster).toContain('claude has used 23% of 5h (resets in 2h), 5% of 7d');
});

test('200 MB of history is counted, read and searched while the service answers, and is not held in memory', async ({
  skip,
}) => {
  skip(process.platform !== 'linux', 'the peak of memory is read from /proc');
  const agent = await standIn(rig, 'long');
  await agent.turn('L', 'The first prompt', 'The first reply');
  const { sessions: pid } = await pidsOf(rig);
  const peak = () => Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) * 1024;
  const before = peak();

  const result = {
    type: 'user',
    message: { content: [{ type: 'tool_result', content: 'x'.repeat(100_000) }] },
  };
  const filler = `${JSON.stringify(result)}\n`.repeat(20);
  for (let turn = 1; turn <= 100; turn++)
    await appendFile(
      agent.fileOf('L'),
      `${JSON.stringify(promptLine(`Prompt ${turn}`))}\n${filler}${JSON.stringify(replyLine(`Reply ${turn}`))}\n`,
    );
  await rig.waitForSession('long', ({ usage }) => usage.tokens.output === 101 * 50);

  const bus = await rig.bus();
  let isSearching = true;
  const search = bus
    .call('sessions.search', { session: 'long', text: 'reply 100' }, { timeoutMs: 60_000 })
    .finally(() => (isSearching = false));
  for (let asked = 0; asked < 3; asked++) await bus.call('sessions.list', {});
  expect(isSearching).toBe(true);
  expect((await search).matches).toMatchObject([{ role: 'assistant', text: 'Reply 100' }]);
  expect(await rig.ok('read', 'long', '--source', 'transcript', '-n', '2')).toBe(
    'user: Prompt 100\nassistant: Reply 100',
  );
  expect(peak() - before).toBeLessThan(120e6);
});
