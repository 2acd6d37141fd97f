import { readFileSync } from 'node:fs';
import { eventEmitter } from '@muster/bus/events';
import { until } from '@muster/system/until';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { PATIENCE_MS } from '../rig/changes.ts';
import { puppet, waitForTerminal } from '../rig/puppet.ts';
import { Rig } from '../rig/rig.ts';
import { actor, configure, crashNotify, receiver, waitForAlert } from './support.ts';

const rig = new Rig();
const hook = await receiver();
const SLACK = {
  'notify.webhook-url': `http://${hook.host}/services/T0/B0/s3cret`,
  'notify.webhook-format': 'slack',
};
const posted = (sought: string) =>
  hook.posts.filter(({ body, status }) => status === 200 && body.includes(sought));

/** Posts go in order, so all that was raised before this has arrived when it does. */
async function flush(text: string) {
  await (await rig.bus()).call('notify.send', { text });
  await hook.waitFor(text);
}

beforeAll(async () => {
  configure(rig, SLACK);
  await rig.bus();
});
afterAll(() => rig.close().finally(hook.close));

test('a wait reaches Slack masked and as plain text, and is in the feed and the summary until it ends', async () => {
  const agent = await actor(rig, 'deploy');
  await agent.say('permission', 'TOKEN=hunter2 ./ship <!channel> & wait');
  expect(JSON.parse((await hook.waitFor('deploy')).body).text).toBe(
    'deploy needs you (permission)\nTOKEN=*** ./ship &lt;!channel&gt; &amp; wait',
  );
  expect(await rig.ok('activity')).toMatch(/^\* +\d+s +deploy needs you \(permission\) +TOKEN=\*\*\*/);
  expect(await rig.ok('summary')).toBe('1 needs you');
  expect(await rig.ok('summary', '--short', '--tmux')).toBe('#[fg=magenta]!1#[default]');
  await agent.say('interrupted');
  await waitForAlert(rig, ({ ended }) => ended === 'settled');
  expect(await rig.json('activity')).toMatchObject([{ kind: 'needs-you', session: agent.id, read: true }]);
});

test('`notify` takes text or JSON from any script, and says what is wrong with bad input', async () => {
  configure(rig, {
    'notify.webhook-url': `http://me:p%40ss@${hook.host}/builds`,
    'notify.webhook-format': 'ntfy',
  });
  const input = '\ufeff{"message": "Gebaut ✓\\r\\n\\u001b[2Jok", "title": "größe"}\r\n';
  expect(await rig.musterWith({ input }, 'notify', '--stdin-json')).toMatchObject({ exitCode: 0 });
  const { url, body, authorization } = await hook.waitFor('Gebaut');
  expect([url.searchParams.get('title'), body]).toEqual(['größe', 'Gebaut ✓\n [2Jok']);
  expect(authorization).toBe(`Basic ${btoa('me:p@ss')}`);

  const id = await rig.launch('--name', 'script', '--', 'muster', 'notify', 'From within');
  expect(await waitForAlert(rig, ({ session }) => session === id)).toMatchObject({
    title: 'script',
    read: false,
  });
  await hook.waitFor('From within');
  expect(await rig.json('activity', '--unread', '--mark-read')).toHaveLength(2);
  expect(await rig.json('activity', '--unread')).toEqual([]);

  const orphan = await rig.musterWith({ env: { MUSTER_SESSION: 'gone' } }, 'notify', 'Orphan', '--json');
  expect(JSON.parse(orphan.stdout)).toMatchObject({ body: 'Orphan', session: null });
  await hook.waitFor('Orphan');

  for (const bad of ['{', '{"message": 3}', '{"message": " "}']) {
    const { exitCode, stderr } = await rig.musterWith({ input: bad }, 'notify', '--stdin-json');
    expect([exitCode, stderr.split('\n').length]).toEqual([2, 1]);
  }
  configure(rig, SLACK);
});

test("a program's own notices are alerts, except while the user types in it", async () => {
  const program = await puppet(rig, 'job');
  await program.say('\x1b]9;4;0\x07\x1b]9;nine\x07\x1b]777;notify;seven;text\x07\x1b]99;;kitty\x1b\\');
  await waitForAlert(rig, ({ body }) => body === 'kitty');
  const viewer = await program.attach();
  viewer.type('x');
  await waitForAlert(rig, ({ body, ended }) => body === 'kitty' && ended === 'seen');
  await program.say('\x1b]777;notify;watched\x07');
  expect(await waitForAlert(rig, ({ body }) => body === 'watched')).toMatchObject({ read: true });
  viewer.kill();
  await viewer.waitForExit();
  // The host finds that a viewer is gone when it next has output for it.
  await program.say('more');
  await waitForTerminal(rig, program.id, ({ viewers }) => viewers === 0);
  await (await rig.bus()).call('notify.channels', {});
  await program.say('\x1b]777;notify;left;away\x07');
  await hook.waitFor('job: left');
  expect(posted('watched')).toEqual([]);
  const alerts = (await rig.json('activity')).filter(({ session }) => session === program.id);
  expect(alerts.map(({ body }) => body)).toEqual(['away', 'watched', 'kitty', 'text', 'nine']);
});

test('news of a pull request that comes while the service is down is told, and only once', async () => {
  const emit = eventEmitter(await rig.bus());
  const pull = { workspace: 'w1', name: 'login', number: 7, url: 'https://github.com/o/r/pull/7' };
  const crashed = crashNotify(rig);
  emit('ci.failed', { ...pull, cause: 'run 1', checks: ['lint'] });
  await crashed;
  expect((await hook.waitFor('login: CI failed on #7')).body).toContain(pull.url);
  emit('ci.failed', { ...pull, cause: 'run 1', checks: ['lint'] });
  emit('pull.reviewed', { ...pull, cause: 'review', author: 'octocat', verdict: 'approved' });
  emit('pull.merged', { ...pull, cause: 'merged' });
  await hook.waitFor('#7 was merged');
  const alerts = (await rig.json('activity')).filter(({ workspace }) => workspace === 'w1');
  expect(alerts.map(({ kind, ended }) => `${kind} ${ended}`)).toEqual([
    'merge null',
    'review null',
    'ci settled',
  ]);
});

test('a muted workspace, a kind that a channel does not take, and a kill are not told; a mute only delays a wait', async () => {
  const bus = await rig.bus();
  configure(rig, { ...SLACK, 'notify.muted': 'other, App', 'notify.webhook': 'needs-you error message' });
  await rig.ok('workspace', 'open');
  const muted = await actor(rig, 'hushed');
  await muted.say('question');
  await waitForAlert(rig, ({ session }) => session === muted.id);
  await flush('first flush');

  configure(rig, { ...SLACK, 'notify.webhook': 'needs-you,error,message' });
  const [finished, waits] = [await actor(rig, 'finished'), await actor(rig, 'patient')];
  await finished.say('done');
  await waitForAlert(rig, ({ session }) => session === finished.id);
  await flush('second flush');

  await rig.ok('mute');
  await finished.say('working');
  await bus.call('sessions.kill', { session: finished.id });
  await waits.say('question');
  await waitForAlert(rig, ({ session }) => session === waits.id);
  expect(await rig.ok('summary', '--json')).toContain('"needsYou": 2');
  expect(posted('patient')).toEqual([]);
  await rig.ok('mute', '--off');
  await hook.waitFor('patient needs you');
  expect([posted('hushed'), posted('finished')]).toEqual([[], []]);
});

test('a webhook that fails delays no other channel, shows in `doctor` without its address, and is tried again', async () => {
  const bus = await rig.bus();
  const viewer = await (await puppet(rig, 'desk')).attach();
  hook.faults.status = 503;
  await bus.call('notify.send', { text: 'During an outage' });
  await hook.waitFor('outage', 503);
  await bus.call('notify.send', { text: 'Behind it' });
  await viewer.waitFor(() => viewer.output.includes('Behind it\x1b'));
  const { stdout } = await rig.muster('doctor');
  expect(stdout).toContain(`webhook: ${hook.host} answered 503`);
  expect(stdout + readFileSync(rig.home.log('notify'))).not.toContain('s3cret');
  hook.faults.status = undefined;
  await hook.waitFor('Behind it');
  expect(posted('outage')).toHaveLength(1);
  const isWell = async () => (await bus.call('notify.channels', {})).every(({ problem }) => !problem);
  expect(await until(isWell, PATIENCE_MS)).toBe(true);
});
