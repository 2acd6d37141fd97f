import { subtle } from 'node:crypto';
import { on, once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { createServer } from 'node:net';
import { BRIDGE_PATH, KEY_ALGORITHM, NOT_PAIRED, packRaw, proofText } from '@muster/protocol/bridge';
import { expect } from 'vitest';
import { WebSocket } from 'ws';
import type { Rig } from '../rig/rig.ts';
import { test } from '../rig/shared.ts';

async function link(rig: Rig) {
  const url = new URL((await (await rig.bus()).call('web.link', {})).url);
  return { origin: url.origin, port: url.port, secret: url.hash.replace('#pair=', '') };
}

async function get(port: string, path: string, headers = {}, method = 'GET') {
  const [response] = await once(
    request({ host: '127.0.0.1', port, path, headers, method }).end(),
    'response',
  );
  return (response as IncomingMessage).resume();
}

const newKeys = () => subtle.generateKey(KEY_ALGORITHM, false, ['sign']);
const base64 = (bytes: ArrayBuffer) => Buffer.from(bytes).toString('base64');

/** A connection as a page makes it, up to the challenge. */
async function knock(port: string, origin = `http://127.0.0.1:${port}`, headers = {}) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}${BRIDGE_PATH}`, { origin, headers });
  const messages = on(socket, 'message');
  await once(socket, 'open');
  const closed = new Promise((resolve) => socket.on('close', resolve));
  /** The next message, or the code that it was closed with. */
  const next = () => Promise.race([messages.next().then(({ value }) => JSON.parse(value[0])), closed]);
  const send = (message: object) => socket.send(JSON.stringify(message));
  const { challenge } = await next();
  const hello = async (keys, secret?: string, proof = proofText(origin, challenge)) => {
    const key = base64(await subtle.exportKey('raw', keys.publicKey));
    send({
      key,
      signature: base64(await subtle.sign(KEY_ALGORITHM, keys.privateKey, proof)),
      secret,
      name: 'Tester',
    });
    return next();
  };
  return { socket, challenge, closed, next, send, hello };
}

test('with no credential, nothing but the page itself is served', async ({ rig }) => {
  const { port } = await link(rig);
  const page = await get(port, '/');
  expect(page.statusCode).toBe(200);
  expect(page.headers['content-security-policy']).toMatch(
    /default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
  );
  expect(page.headers['set-cookie']).toBeUndefined();
  for (const path of ['/../web.cjs', '/%2e%2e/build.json', '//index.html'])
    expect((await get(port, path)).statusCode).toBe(404);
  expect((await get(port, '/', {}, 'POST')).statusCode).toBe(405);

  const eager = await knock(port);
  eager.send({ type: 'call', id: 1, name: 'sessions.list', input: {}, options: {} });
  expect(await eager.next()).toBe(NOT_PAIRED);
  expect(await (await knock(port)).hello(await newKeys())).toBe(NOT_PAIRED);
  expect(await (await knock(port)).hello(await newKeys(), 'wrong')).toBe(NOT_PAIRED);
});

test('it listens on loopback alone', async ({ rig, skip }) => {
  skip(process.platform !== 'linux', 'It reads /proc');
  const port = Number((await link(rig)).port)
    .toString(16)
    .toUpperCase()
    .padStart(4, '0');
  const listening = readFileSync('/proc/net/tcp', 'utf8').match(new RegExp(`\\w+(?=:${port} \\S+ 0A)`, 'g'));
  expect(listening).toEqual(['0100007F']);
});

test('a foreign Host or Origin is refused', async ({ rig }) => {
  const { port, origin } = await link(rig);
  expect((await get(port, '/', { Host: `localhost:${port}` })).statusCode).toBe(200);
  for (const headers of [
    { Host: `elsewhere.example:${port}` },
    { Host: 'localhost:1' },
    { Origin: 'http://localhost:1' },
  ])
    expect((await get(port, '/', headers)).statusCode).toBe(403);
  for (const foreign of ['https://elsewhere.example', 'http://127.0.0.1:1', 'null', ''])
    await expect(knock(port, foreign)).rejects.toThrow('403');
  await expect(knock(port, origin, { Host: 'elsewhere.example' })).rejects.toThrow('403');
});

test('a link pairs one browser, whose proof is good for one connection, until it is revoked', async ({
  rig,
}) => {
  const { port, origin, secret } = await link(rig);
  const keys = await newKeys();
  const first = await knock(port);
  const { type, device } = await first.hello(keys, secret);
  expect(type).toBe('welcome');
  expect(await (await knock(port)).hello(await newKeys(), secret)).toBe(NOT_PAIRED);

  expect(await (await knock(port)).hello(keys, undefined, proofText(origin, first.challenge))).toBe(
    NOT_PAIRED,
  );
  const relayed = await knock(port);
  expect(await relayed.hello(keys, undefined, proofText('http://127.0.0.1:1', relayed.challenge))).toBe(
    NOT_PAIRED,
  );
  expect(await (await knock(port, `http://localhost:${port}`)).hello(keys)).toBe(NOT_PAIRED);
  expect(await (await knock(port)).hello(keys)).toMatchObject({ type: 'welcome', device });

  expect(await rig.json('web', 'devices')).toMatchObject([{ id: device, name: 'Tester', connected: true }]);
  for (const name of readdirSync(rig.home.path('logs')))
    expect(readFileSync(rig.home.path('logs', name), 'utf8')).not.toContain(secret);
  expect(await rig.muster('web', 'revoke', 'nobody')).toMatchObject({ exitCode: 1 });
  await rig.ok('web', 'revoke', device);
  expect(await first.closed).toBe(NOT_PAIRED);
  expect(await (await knock(port)).hello(keys)).toBe(NOT_PAIRED);

  const unused = await link(rig);
  await rig.ok('web', 'revoke', '--all');
  expect(await (await knock(port)).hello(keys, unused.secret)).toBe(NOT_PAIRED);
});

test('a page gets operations and views, but not the rest of the bus', async ({ rig }) => {
  const { machine } = await rig.bus();
  const paired = async () => {
    const { port, secret } = await link(rig);
    const page = await knock(port);
    await page.hello(await newKeys(), secret);
    expect(await page.next()).toEqual({ type: 'bus', connected: true });
    return page;
  };
  const page = await paired();
  page.send({ type: 'call', id: 1, name: 'sessions.find', input: { session: 'none' }, options: {} });
  expect(await page.next()).toMatchObject({ type: 'error', id: 1, code: 'not-found' });

  const subject = `muster.${machine}.cmd.sessions.list`;
  for (const message of [
    JSON.stringify({ type: 'subscribe', subject: `muster.${machine}.bytes.hook.*` }),
    JSON.stringify({ type: 'subscribe', subject: '>' }),
    JSON.stringify({ type: 'call', id: 1, name: 'no.such', input: {}, options: {} }),
    packRaw({ subject, reply: '', data: new Uint8Array() }),
    '{',
  ]) {
    const stray = await paired();
    stray.socket.send(message);
    expect(await stray.next()).toBe(1008);
  }
});

test('a phone is paired at the address in web.origin, and the port can be chosen', async ({ rig }) => {
  const { port } = await link(rig);
  const refused = await rig.muster('web', 'pair');
  expect(refused).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining(`tailscale serve --bg ${port}`),
  });
  expect(await rig.muster('config', 'set', 'web.origin', 'http://desk.example')).toMatchObject({
    exitCode: 2,
  });
  await rig.ok('config', 'set', 'web.origin', 'https://Desk.example/');
  const terminal = rig.viewer(['web', 'pair'], { cols: 100, rows: 40 });
  await terminal.waitFor('works once');
  expect(terminal.output).toContain('█');
  const [, secret] = /https:\/\/desk\.example\/#pair=([\w-]+)/.exec(terminal.output)!;
  const phone = await knock(port, 'https://desk.example', { Host: 'desk.example' });
  expect(await phone.hello(await newKeys(), secret)).toMatchObject({ type: 'welcome' });

  const other = createServer().listen(0, '127.0.0.1');
  await once(other, 'listening');
  const chosen = String(other.address().port);
  await rig.ok('config', 'set', 'web.port', chosen);
  await expect(link(rig)).rejects.toThrow(`Port ${chosen} cannot be used`);
  await new Promise((resolve) => other.close(resolve));
  expect(new URL((await rig.json('web')).url).port).toBe(chosen);
});

test('`muster web` opens the link, unless told not to', async ({ rig }) => {
  const opened = rig.write('opened', '');
  const env = { BROWSER: rig.program('browse', `echo "$1" >> ${opened}`) };
  await rig.musterWith({ env }, 'web', '--no-open');
  const { stdout } = await rig.musterWith({ env }, 'web');
  await expect.poll(() => readFileSync(opened, 'utf8'), { timeout: 30_000 }).toBe(`${stdout}\n`);
});
