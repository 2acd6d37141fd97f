import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, get, type IncomingMessage, type RequestListener, type Server } from 'node:http';

/** Serves HTTP on a Unix socket. The caller holds a lock, so a file already there is a dead one's. */
export async function listen(socketPath: string, listener: RequestListener): Promise<Server> {
  rmSync(socketPath, { force: true });
  const server = createServer(listener).listen(socketPath);
  await once(server, 'listening');
  return server;
}

export function stopListening(server: Server): void {
  server.close();
  server.closeAllConnections();
}

/** Resolves as soon as the head of the response is in. */
export function request(socketPath: string, path: string, signal?: AbortSignal): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    get({ socketPath, path, signal, agent: false }, resolve).on('error', reject);
  });
}
