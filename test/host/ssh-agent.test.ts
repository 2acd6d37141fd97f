import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../rig/test.ts';
import { crashHost, start } from './support.ts';

test("a session's SSH_AUTH_SOCK works again once the user has reconnected and attached", async ({ rig }) => {
  const forward = async (name: string) => {
    const path = join(rig.root, name);
    const server = createServer((client) => client.end(`agent of the ${name} login\n`)).listen(path);
    await once(server, 'listening');
    return { server, env: { SSH_AUTH_SOCK: path } };
  };
  const ask = `node -e 'net.connect(process.env.SSH_AUTH_SOCK).on("error", () => console.log("no agent")).pipe(process.stdout)'`;

  const first = await forward('first');
  const id = await start(rig, `while ${ask}; read again; do :; done`, first.env);
  await rig.waitForText(id, 'agent of the first login');
  await once(first.server.close(), 'close');
  await rig.type(id, '\r');
  await rig.waitForText(id, 'no agent');
  await crashHost(rig, id);

  const second = await forward('second');
  const viewer = rig.viewer(['attach', id], { env: second.env });
  await viewer.waitFor('no agent');
  viewer.press('Enter');
  expect(await viewer.waitFor(/login[^]*(login|no agent[^]*no agent)/)).toContain(
    'agent of the second login',
  );
  second.server.close();
});
