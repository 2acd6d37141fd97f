/** A scripted model on loopback. It is strict: whatever the script did not foresee is a fault, and fails the test. */
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { messageOf } from '@muster/protocol/errors';
import { Changes } from '../changes.ts';
import { anthropic } from './anthropic.ts';
import { chat } from './chat.ts';
import { google, GOOGLE_SUMMARY } from './google.ts';
import { responses } from './responses.ts';
import { type Asked, type Dialect, type Send, type Step, textOf, type ToolStep } from './script.ts';

export const API_KEY = 'made-up-key-for-the-mock-model';

const DIALECTS = [anthropic, responses, chat, google];

export class MockModel {
  /** The requests that were part of a turn, oldest first. */
  readonly requests: Asked[] = [];
  /** The whole body of the latest of them, with the system prompt. */
  lastBody = '';
  /** Sent with each reply, as a subscription's limits are. */
  headers: Record<string, string> = {};
  readonly faults: string[] = [];

  private steps: Step[] = [];
  private readonly holds = new Set<() => void>();
  private readonly changes = new Changes();
  private replies = 0;
  private readonly server = createServer((request, response) => void this.serve(request, response));

  static async start() {
    const model = new MockModel();
    await once(model.server.listen(0, '127.0.0.1'), 'listening');
    return model;
  }

  get url() {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Adds steps, and ends a failure that is being repeated. */
  script(...steps: Step[]) {
    this.steps = [...this.steps.filter((step) => !('fail' in step)), ...steps];
  }

  /** Waits until a reply is being held. */
  async holding() {
    await this.changes.until(
      () => this.holds.size > 0,
      () => `the model to hold a reply. Faults: ${this.faults.join('; ') || 'none'}`,
    );
  }

  /** Waits until a reply is being held, and ends it. */
  async release() {
    await this.holding();
    for (const end of this.holds) end();
    this.holds.clear();
  }

  async close() {
    this.server.closeAllConnections();
    await once(this.server.close(), 'close');
  }

  private async serve(request: IncomingMessage, response: ServerResponse) {
    const { pathname } = new URL(request.url ?? '', this.url);
    // Claude Code warms its connection up with one of these.
    if (request.method === 'HEAD') return void response.end();
    if (GOOGLE_SUMMARY.path.test(pathname)) return sendJson(response, 200, GOOGLE_SUMMARY.reply);
    const dialect = DIALECTS.find(({ path }) => request.method === 'POST' && path.test(pathname));
    try {
      if (!dialect) throw new Error('no such endpoint');
      if (!String(request.headers[dialect.keyHeader]).endsWith(API_KEY)) throw new Error('wrong key');
      const body = await json(request);
      const asked = dialect.read(body);
      if (asked.aside === undefined) this.lastBody = JSON.stringify(body);
      this.answer(
        dialect,
        asked,
        asked.aside === undefined ? this.next(asked) : { say: asked.aside },
        response,
      );
    } catch (error) {
      // An agent that is interrupted hangs up in mid-request.
      if (!request.complete && request.destroyed) return;
      this.faults.push(`${request.method} ${pathname}: ${messageOf(error)}`);
      sendJson(
        response,
        400,
        (dialect ?? responses).error(400, `The mock refused this: ${messageOf(error)}`),
      );
    }
    this.changes.notify();
  }

  private next(asked: Asked): Step {
    this.requests.push(asked);
    const [step] = this.steps;
    if (!step)
      throw new Error(`the script has no step for ${JSON.stringify(asked.prompts.at(-1)?.slice(-200))}`);
    if (!('fail' in step)) this.steps.shift();
    return step;
  }

  private answer(dialect: Dialect, asked: Asked, step: Step, response: ServerResponse) {
    if ('fail' in step)
      return sendJson(response, step.fail, dialect.error(step.fail, step.message ?? 'It failed'));

    const id = String(++this.replies);
    const calls = toolsOf(step).map((tool, index) => ({ id: `${id}_${index}`, ...dialect.tool(tool) }));
    const unknown = calls.find(({ name }) => !asked.tools.includes(name));
    if (unknown) throw new Error(`the agent does not offer ${unknown.name}, only ${asked.tools.join(', ')}`);

    response.writeHead(200, { ...this.headers, 'content-type': 'text/event-stream' }).flushHeaders();
    const send: Send = (data, event) =>
      response.write(`${event ? `event: ${event}\n` : ''}data: ${textOf(data)}\n\n`);
    const finish = dialect.stream(send, id, 'say' in step ? step.say : 'hold' in step ? step.hold : '');
    const end = () => {
      finish(calls);
      response.end();
    };
    if (!('hold' in step)) return end();
    this.holds.add(end);
    response.on('close', () => this.holds.delete(end));
  }
}

function toolsOf(step: Exclude<Step, { fail: number }>): ToolStep[] {
  if ('say' in step || 'hold' in step) return [];
  return 'together' in step ? step.together : [step];
}

function sendJson(response: ServerResponse, status: number, body: unknown) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
