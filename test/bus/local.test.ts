import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { which } from '@muster/system/files';
import { CACHED_TOOLS, SYSTEM_FOLDERS } from '../rig/paths.ts';
import { busContract } from './contract.ts';

const binary = which('nats-server', [CACHED_TOOLS, ...SYSTEM_FOLDERS].join(':'));

function localServer() {
  const folder = mkdtempSync('/tmp/bus-');
  let server;
  const kill = async () => {
    if (server?.kill('SIGKILL')) await once(server, 'exit');
  };
  return {
    async start(config) {
      await kill();
      writeFileSync(join(folder, 'nats.conf'), config(folder));
      server = spawn(binary, ['--config', join(folder, 'nats.conf')], {
        stdio: ['ignore', 'ignore', 'pipe'],
      });
      let log = '';
      return new Promise((resolve, reject) => {
        server.on('exit', () => reject(new Error(log)));
        server.stderr.on('data', (data) => {
          const port = /client connections on 127\.0\.0\.1:(\d+).*Server is ready/s.exec((log += data))?.[1];
          if (port) resolve(Number(port));
        });
      });
    },
    async stop() {
      await kill();
      rmSync(folder, { recursive: true });
    },
  };
}

busContract(localServer, binary ? undefined : 'nats-server is not installed');
