/** Serves the page's own files. They hold no data, so they need no credential. */
import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { extname, join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.webmanifest': 'application/manifest+json',
};

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // The terminal and the editor make style sheets as they run.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "connect-src 'self'",
  "manifest-src 'self'",
  // A workspace's dev server, which is another origin.
  'frame-src http://127.0.0.1:* http://localhost:*',
  "frame-ancestors 'none'",
  "base-uri 'none'",
  "form-action 'none'",
];

const GUARDS = {
  'Content-Security-Policy': POLICY.join('; '),
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

/** The build puts a hash of the content in such a name. */
const HASHED = /-[A-Z\d]{8}\.\w+$/;

export function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { ...GUARDS, 'Content-Type': 'text/plain; charset=utf-8' }).end(`${reason}\n`);
}

export class Assets {
  /** A request only ever picks from this list, so no path can lead elsewhere. */
  readonly #names: Set<string>;
  readonly #compressed = new Map<string, Buffer>();

  constructor(private readonly folder: string) {
    this.#names = new Set(readdirSync(folder));
  }

  async serve({ method, url = '/', headers }: IncomingMessage, response: ServerResponse): Promise<void> {
    if (method !== 'GET' && method !== 'HEAD') return refuse(response, 405, 'Only GET is served here.');
    const name = url.replace(/\?.*/, '').slice(1) || 'index.html';
    if (!this.#names.has(name)) return refuse(response, 404, 'There is no such file.');
    const takesGzip = /\bgzip\b/.test(String(headers['accept-encoding']));
    const body = await (takesGzip ? this.#compress(name) : readFile(join(this.folder, name)));
    response.writeHead(200, {
      ...GUARDS,
      ...(takesGzip && { 'Content-Encoding': 'gzip' }),
      'Content-Type': TYPES[extname(name)] ?? 'application/octet-stream',
      'Content-Length': body.length,
      'Cache-Control': HASHED.test(name) ? 'max-age=31536000, immutable' : 'no-cache',
      Vary: 'Accept-Encoding',
    });
    response.end(body);
  }

  async #compress(name: string): Promise<Buffer> {
    const body =
      this.#compressed.get(name) ?? (await promisify(gzip)(await readFile(join(this.folder, name))));
    this.#compressed.set(name, body);
    return body;
  }
}
