/** The HTTP server, on loopback only. */
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import type { Context } from '@muster/bus/context';
import { MAX_BODY_BYTES } from '@muster/bus/parts';
import { BRIDGE_PATH } from '@muster/protocol/bridge';
import type { Output } from '@muster/protocol/catalog';
import { isErrno, messageOf, MusterError } from '@muster/protocol/errors';
import { defineFormat } from '@muster/store/format';
import { readJson, writeJson } from '@muster/store/json';
import { Turns } from '@muster/system/turns';
import { WebSocketServer } from 'ws';
import * as z from 'zod';
import { Assets, refuse } from './assets.ts';
import type { Devices } from './devices.ts';
import { greet } from './greet.ts';
import { isOwn, ownOrigins } from './origins.ts';

/** Open pages. One more is refused. */
const MAX_PAGES = 100;
const LAST_PORT = defineFormat(z.object({ port: z.int() }));

export class Site {
  port = 0;
  readonly #assets: Assets;
  readonly #sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_BODY_BYTES });
  readonly #turns = new Turns();
  #server: Server | undefined;
  #remote = '';

  constructor(
    private readonly context: Context,
    private readonly devices: Devices,
  ) {
    this.#assets = new Assets(join(context.build.folder, 'page'));
  }

  /** Brings the server in line with the settings. A browser's credential is tied to the port, so that is kept. */
  listen(): Promise<void> {
    return this.#turns.take('port', async () => {
      const { 'web.port': chosen, 'web.origin': remote } = this.context.settings();
      this.#remote = remote;
      if (this.#server && (chosen === 0 || chosen === this.port)) return;
      const file = this.context.home.data('web', 'port.json');
      const server = await this.#open(chosen || (readJson(file, LAST_PORT)?.port ?? 0)).catch(
        (error: unknown) => {
          if (chosen === 0 && isErrno(error, 'EADDRINUSE')) return this.#open(0);
          const next = 'Free it, or choose another with `muster config set web.port`.';
          throw new MusterError('failed', `Port ${chosen} cannot be used: ${messageOf(error)}. ${next}`);
        },
      );
      this.stop();
      this.#server = server;
      this.port = (server.address() as AddressInfo).port;
      await writeJson(file, LAST_PORT, { port: this.port });
    });
  }

  async link(remote: boolean): Promise<Output<'web.link'>> {
    await this.listen();
    if (remote && !this.#remote)
      throw new MusterError(
        'refused',
        `No other device can reach 127.0.0.1:${this.port}. Forward it, as with \`tailscale serve --bg ${this.port}\`, then \`muster config set web.origin ADDRESS\`.`,
      );
    const { secret, expires } = this.devices.invite();
    // A browser sends no fragment to any server.
    return { url: `${remote ? this.#remote : `http://127.0.0.1:${this.port}`}/#pair=${secret}`, expires };
  }

  stop(): void {
    for (const socket of this.#sockets.clients) socket.terminate();
    this.#server?.close();
    this.#server?.closeAllConnections();
  }

  async #open(port: number): Promise<Server> {
    const server = createServer((request, response) => {
      if (!this.#isOwn(request))
        return refuse(response, 403, 'Muster does not answer to this address. See its web.origin setting.');
      this.#assets.serve(request, response).catch((error: unknown) => {
        this.context.bus.report(error);
        response.destroy();
      });
    });
    server.on('upgrade', (request, socket, head) => this.#upgrade(request, socket, head));
    await once(server.listen(port, '127.0.0.1'), 'listening');
    return server;
  }

  #isOwn({ headers }: IncomingMessage): boolean {
    return isOwn(headers, ownOrigins(this.port, this.#remote));
  }

  #upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    const { origin } = request.headers;
    if (
      origin &&
      request.url === BRIDGE_PATH &&
      this.#isOwn(request) &&
      this.#sockets.clients.size < MAX_PAGES
    )
      return this.#sockets.handleUpgrade(request, socket, head, (page) =>
        greet(page, { origin, context: this.context, devices: this.devices }),
      );
    socket.on('error', () => socket.destroy());
    socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\nContent-Length: 0\r\n\r\n');
  }
}
