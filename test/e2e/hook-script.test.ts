import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { REPOSITORY } from '../rig/paths.ts';
import { test } from '../rig/test.ts';

const QUIET = { stdout: '', stderr: '', exitCode: 0 };
const STOP = '{"hook_event_name":"Stop","last_assistant_message":"é \\n %s $HOME @file"}';
const CLEAR = '{"hook_event_name":"SessionStart","source":"clear"}';

/** A session's side of the contract. The service answers with `status`, or is 'down' or 'frozen'. */
async function session(rig, status) {
  const [socket, spool] = [join(rig.root, 'a hook.sock'), join(rig.root, 'a spool')];
  mkdirSync(spool);
  const posts = [];
  if (status !== 'down') {
    const server = createServer(async (request, response) => {
      posts.push([request.method, request.url, request.headers.authorization, await text(request)]);
      if (status !== 'frozen') response.writeHead(status).end();
    });
    await once(server.listen(socket), 'listening');
    onTestFinished(() => void server.close());
  }
  const own = {
    MUSTER_SESSION: 's1',
    MUSTER_HOOK_SOCKET: socket,
    MUSTER_HOOK_TOKEN: 't',
    MUSTER_HOOK_SPOOL: spool,
  };
  const hook = (input, env = {}) =>
    rig.run(['sh', join(REPOSITORY, 'hooks/post.sh'), 'claude'], { input, env: { ...own, ...env } });
  const files = () => readdirSync(spool).map((name) => join(spool, name));
  return { hook, posts, spool, files, spooled: () => files().map((file) => readFileSync(file, 'utf8')) };
}

test('a hook posts its payload unchanged, whatever proxies and .curlrc say', async ({ rig }) => {
  const { hook, posts } = await session(rig, 204);
  rig.write(join(rig.userHome, '.curlrc'), 'request = "DELETE"\nverbose\n');
  expect(await hook(STOP, { http_proxy: 'http://127.0.0.1:1', ALL_PROXY: 'socks5://127.0.0.1:1' })).toEqual(
    QUIET,
  );
  await hook(STOP, { MUSTER_HOOK_AS: 'claude:work' });
  await hook(STOP, { MUSTER_HOOK_AS: 'codex:other' });
  await expect
    .poll(() => posts.map(([, url]) => url))
    .toEqual(['/hook/claude', '/hook/work', '/hook/claude']);
  expect(posts[0]).toEqual(['POST', '/hook/claude', 'Bearer t', STOP]);
});

test('outside Muster a hook does nothing', async ({ rig }) => {
  const { hook, posts, spooled } = await session(rig, 204);
  expect(await hook(STOP.repeat(10_000), { MUSTER_SESSION: undefined })).toEqual(QUIET);
  expect([posts, spooled()]).toEqual([[], []]);
});

test.for(['down', 'frozen', 500])(
  'when the service is %s the payload is spooled, in private',
  async (status, { rig }) => {
    const { hook, files, spooled } = await session(rig, status);
    expect(await hook(STOP)).toEqual(QUIET);
    expect(spooled()).toEqual([STOP]);
    expect(files()[0]).toMatch(/\/claude\.[^.]+\.json$/);
    expect(statSync(files()[0]).mode & 0o777).toBe(0o600);
  },
);

test('with nowhere to spool, a hook still succeeds', async ({ rig }) => {
  const { hook } = await session(rig, 'down');
  expect(await hook(STOP, { MUSTER_HOOK_SPOOL: join(rig.root, 'gone') })).toEqual(QUIET);
  expect(readdirSync(rig.cwd)).toEqual([]);
});

test('a full spool drops its oldest payload, but never a change of conversation', async ({ rig }) => {
  const { hook, spool, files, spooled } = await session(rig, 'down');
  await hook(CLEAR);
  utimesSync(files()[0], 1, 1);
  for (let age = 2; age < 102; age++)
    utimesSync(rig.write(join(spool, `claude.${age}-turn.json`), `old ${age}`), age, age);
  await hook(STOP);
  expect(spooled()).toHaveLength(101);
  expect(spooled()).toEqual(expect.arrayContaining([CLEAR, 'old 3', STOP]));
  expect(spooled()).not.toContain('old 2');
});
