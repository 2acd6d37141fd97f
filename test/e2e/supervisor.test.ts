import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readAddress } from '@muster/bus/address';
import { identify } from '@muster/system/process';
import { until } from '@muster/system/until';
import { connect } from '@nats-io/transport-node';
import { expect } from 'vitest';
import { PATIENCE_MS } from '../rig/changes.ts';
import { processesIn } from '../rig/processes.ts';
import { pidsOf } from '../rig/services.ts';
import { test } from '../rig/test.ts';

const CORE = ['supervisor', 'bus', 'pty', 'status', 'sessions', 'notify'];

test('ten commands at once start one Muster, in a private home', async ({ rig }) => {
  const results = await Promise.all(Array.from({ length: 10 }, () => rig.muster('ls', '--json')));
  expect(results).toEqual(Array(10).fill({ stdout: '[]', stderr: '', exitCode: 0 }));
  const pids = await pidsOf(rig);
  expect(Object.keys(pids)).toEqual(expect.arrayContaining(CORE));
  expect(
    processesIn(rig.root)
      .map(({ pid }) => pid)
      .sort(),
  ).toEqual(Object.values(pids).sort());
  expect(statSync(rig.home.root).mode & 0o777).toBe(0o700);
});

test('after kill -9 of each part, and of several, all comes back with no command given', async ({ rig }) => {
  await rig.launch('--name', 'keep', '--', 'cat');
  const [{ pid }] = await rig.json('ls');
  const bus = await rig.bus();
  let before = await pidsOf(rig);
  const together = [['supervisor', 'bus'], CORE.filter((name) => name !== 'pty')];
  for (const victims of [...together, ...CORE.map((name) => [name])]) {
    for (const name of victims) process.kill(before[name], 'SIGKILL');
    const after = await until(async () => {
      const list = await bus
        .call('supervisor.list', {}, { repeatable: true, timeoutMs: 1000 })
        .catch(() => []);
      const pids = Object.fromEntries(
        list.filter(({ state }) => state === 'running').map((each) => [each.name, each.pid]),
      );
      return (
        CORE.every((name) => pids[name] && !(victims.includes(name) && pids[name] === before[name])) && pids
      );
    }, PATIENCE_MS);
    expect(CORE.filter((name) => after[name] !== before[name])).toEqual(victims);
    expect(await rig.json('ls'), `after ${victims}`).toMatchObject([{ name: 'keep', pid }]);
    before = after;
  }
});

test('down leaves sessions running and stays down; down --all leaves nothing', async ({ rig }) => {
  await rig.launch('--name', 'keep', '--', 'sh', '-c', 'echo ready; cat');
  const [{ pid }] = await rig.json('ls');
  const { pty: _host, ...stopped } = await pidsOf(rig);
  await rig.ok('down');
  await until(() => Object.values(stopped).every((each) => !identify(each)), PATIENCE_MS);
  expect(Object.values(stopped).filter(identify)).toEqual([]);
  expect(new Set((await rig.json('services')).map(({ state }) => state))).toEqual(new Set(['stopped']));

  expect(await rig.json('ls')).toMatchObject([{ name: 'keep', pid }]);
  await rig.waitForText('keep', 'ready');
  await rig.ok('down', '--all');
  await until(() => processesIn(rig.root).length === 0, PATIENCE_MS);
  expect(processesIn(rig.root)).toEqual([]);
});

test("a stock client with the observer's credentials sees states, and can send no command", async ({
  rig,
}) => {
  const { url, user, password, subject } = await rig.json('events', '--observer');
  expect(url).toMatch(/^nats:\/\/127\.0\.0\.1:/);
  const observer = await connect({ servers: url, user, pass: password, reconnect: false });
  const events = observer.subscribe(subject);
  await observer.flush();

  const id = await rig.launch('--env', 'TOKEN=hunter2', '--', 'sh', '-c', 'read line; exit 4 # hunter2');
  observer.publish(subject.replace('evt.>', 'cmd.sessions.kill'), JSON.stringify({ session: id }));
  await observer.flush();
  await rig.type(id, '\r');
  for await (const message of events) {
    expect(message.string()).not.toContain('hunter2');
    if (message.json().state === 'exited') break;
  }
  await observer.close();
  expect(await rig.waitForState(id, 'exited')).toMatchObject({ exitCode: 4 });
});

test('malformed messages get an error, and no service dies of them', async ({ rig }) => {
  const id = await rig.launch('--', 'cat');
  const before = await pidsOf(rig);
  const { port, passwords, machine } = readAddress(rig.home);
  const client = await connect({ servers: `127.0.0.1:${port}`, user: 'full', pass: passwords.full });
  for (const body of ['{', 'null', '[]', '{"id": 7, "session": {}}', '\xff\0']) {
    for (const path of [
      'sessions.launch',
      'sessions.kill',
      'status.track',
      'pty.read',
      `terminal.${id}.write`,
    ]) {
      const reply = await client.request(`muster.${machine}.cmd.${path}`, body, { timeout: PATIENCE_MS });
      expect(reply.json()).toEqual({ error: { code: 'usage', message: expect.stringMatching(/^.+$/) } });
    }
    for (const subject of [
      `bytes.frame.${id}`,
      'evt.session.state',
      `cmd.terminal.${id}.ack.x`,
      'cmd.sessions.kill',
    ]) {
      client.publish(`muster.${machine}.${subject}`, body);
    }
    for (const view of ['sessions', 'statuses', 'terminals']) client.publish(`$KV.${view}.x`, body);
  }
  await client.drain();
  await rig.ok('kill', id);
  await rig.ok('events', '--no-follow');
  expect(await pidsOf(rig)).toEqual(before);
});

test('a command does not hang on a frozen service, and doctor names it', async ({ rig }) => {
  const { sessions } = await pidsOf(rig);
  process.kill(sessions, 'SIGSTOP');
  const [listing, doctor] = await Promise.all([rig.muster('ls'), rig.muster('doctor')]);
  process.kill(sessions, 'SIGCONT');
  expect(listing).toMatchObject({
    exitCode: 124,
    stderr: expect.stringMatching(/^muster: The sessions service.*doctor.*$/),
  });
  expect(doctor).toMatchObject({ exitCode: 1, stdout: expect.stringContaining(`kill -9 ${sessions}`) });
  expect((await rig.muster('doctor')).exitCode).toBe(0);
});

test('the debug endpoints answer while the bus is frozen', async ({ rig }) => {
  await rig.launch('--name', 'one', '--', 'cat');
  const pids = await pidsOf(rig);
  process.kill(pids.bus, 'SIGSTOP');
  expect(await rig.json('debug', 'sessions')).toMatchObject([{ name: 'one' }]);
  expect(await rig.json('debug', 'pty', '--health')).toMatchObject({ pid: pids.pty });
  expect(await rig.ok('debug', 'sessions', '--metrics')).toContain(
    'muster_requests_total{operation="sessions.launch"} 1',
  );
  expect(JSON.parse(await rig.ok('logs', 'status', '--json'))).toMatchObject({
    message: 'Started',
    pid: pids.status,
  });
  process.kill(pids.bus, 'SIGCONT');
});

test('with every stored file damaged, a session keeps running and is still listed', async ({ rig }) => {
  await rig.launch('--', 'sh', '-c', 'read line; echo "got $line"; cat');
  const [{ id, pid }] = await rig.json('ls');
  await rig.ok('down');
  for (const folder of ['bus', 'sessions', 'status', 'supervisor'].map((name) => rig.home.data(name))) {
    const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    for (const { parentPath, name } of files) writeFileSync(join(parentPath, name), 'garbage');
  }

  expect(await rig.waitForSession(id, (session) => session.pid)).toMatchObject({ pid, name: 'recovered-1' });
  await rig.type(id, 'it\r');
  await rig.waitForText(id, 'got it');
  const aside = /(\S+) was damaged/.exec(
    (await rig.ok('doctor')).split('\n').find((line) => line.includes(id)),
  )[1];
  expect(readFileSync(aside, 'utf8')).toBe('garbage');
  await rig.ok('rename', id, 'found');
  expect(await rig.ok('events', 'session.renamed', '--no-follow')).toContain('"found"');
});

test('a nats-server that cannot start is named, and a setting mends it', async ({ rig }) => {
  await rig.ok('config', 'set', 'bus.server', rig.program('broken', 'exit 1'));
  expect(await rig.muster('ls')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('nats-server did not start'),
  });
  await rig.ok('config', 'unset', 'bus.server');
  expect(await rig.json('ls')).toEqual([]);
});

test('autostart writes a unit that systemd accepts and that stops without ending agents', async ({
  rig,
  skip,
}) => {
  skip(process.platform !== 'linux', 'systemd is for Linux');
  for (const name of ['systemctl', 'loginctl']) rig.program(name, `echo ${name} "$@" >> "$HOME/calls"`);
  rig.env.MUSTER_HOME = join(rig.root, '100% "odd" home');
  await rig.launch('--', 'cat');
  const [{ pid }] = await rig.json('ls');
  await rig.ok('autostart', 'install');

  const file = join(rig.userHome, '.config/systemd/user/muster.service');
  const unit = readFileSync(file, 'utf8');
  const verified = await rig.run(['systemd-analyze', '--user', 'verify', file], {
    env: { XDG_RUNTIME_DIR: rig.env.TMPDIR },
  });
  expect(verified).toMatchObject({ exitCode: 0, stderr: expect.not.stringContaining('muster.service') });
  expect(unit).toContain('\nKillMode=process\n');

  // A restart, as systemd would carry it out.
  const settings = [...unit.matchAll(/^Environment=(.*)$/gm)].map(([, text]) =>
    JSON.parse(text.replaceAll('%%', '%')),
  );
  const env = { HOME: rig.userHome, ...Object.fromEntries(settings.map((setting) => setting.split('='))) };
  for (const step of ['ExecStop', 'ExecStart']) {
    const words = new RegExp(`^${step}=(.*)$`, 'm').exec(unit)[1].split(' ');
    const [program, ...args] = words.map((word) => word.replace('${MUSTER_HOME}', env.MUSTER_HOME));
    execFileSync(program, args, { env, stdio: 'pipe' });
  }
  expect(await rig.json('ls')).toMatchObject([{ pid }]);

  await rig.ok('autostart', 'remove');
  expect(readdirSync(join(file, '..'))).toEqual([]);
  expect(readFileSync(join(rig.userHome, 'calls'), 'utf8').trim().split('\n')).toEqual([
    'systemctl --user daemon-reload',
    'systemctl --user enable --now muster.service',
    `loginctl enable-linger ${rig.env.USER}`,
    'systemctl --user disable muster.service',
  ]);
});
