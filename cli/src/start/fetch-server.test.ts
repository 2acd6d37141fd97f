import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fromRelease, RELEASE } from './fetch-server.ts';

/** A release laid out as NATS publishes one. */
async function release(checksumOf) {
  const root = mkdtempSync(join(tmpdir(), 'release-'));
  const name = `nats-server-${RELEASE}-${process.platform}-${{ x64: 'amd64', arm64: 'arm64' }[process.arch]}`;
  for (const folder of [name, 'download']) mkdirSync(join(root, folder));
  writeFileSync(join(root, name, 'nats-server'), 'the server');
  const archive = execFileSync('tar', ['-czf', '-', name], { cwd: root });
  const files = {
    [`/${RELEASE}/${name}.tar.gz`]: archive,
    [`/${RELEASE}/SHA256SUMS`]: `${'0'.repeat(64)}  other.zip\n${checksumOf(archive)}  ${name}.tar.gz\n`,
  };
  const server = createServer(({ url }, response) =>
    response.writeHead(files[url] ? 200 : 404).end(files[url]),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('no_proxy', '127.0.0.1');
  onTestFinished(() => {
    server.close();
    vi.unstubAllEnvs();
    rmSync(root, { recursive: true });
  });
  return [join(root, 'download'), `http://127.0.0.1:${server.address().port}`] as const;
}

const sha256 = (data) => createHash('sha256').update(data).digest('hex');

test('the official release is unpacked when it matches its checksum', async () => {
  expect(readFileSync(await fromRelease(...(await release(sha256))), 'utf8')).toBe('the server');
});

test('a download that does not match is refused', async () => {
  await expect(fromRelease(...(await release(() => sha256('other'))))).rejects.toThrow(
    'does not match its checksum',
  );
});
