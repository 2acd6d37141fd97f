/** What Muster needs of a nats-server. The same suite runs against the local one and the official image. */
import { isDeepStrictEqual } from 'node:util';
import { Bus, dial } from '@muster/bus/client';
import { eventEmitter, followEvents } from '@muster/bus/events';
import { Metrics } from '@muster/bus/metrics';
import { serve } from '@muster/bus/serve';
import { renderBusConfig } from '@muster/bus/server-config';
import { createStreams } from '@muster/bus/streams';
import { ViewPublisher, watchView } from '@muster/bus/views';
import { MusterError } from '@muster/protocol/errors';
import { bytesSubject, commandSubject, eventSubject } from '@muster/protocol/subjects';
import { connect } from '@nats-io/transport-node';
import fc from 'fast-check';
import { expect, test as base, vi } from 'vitest';
import { Changes } from '../rig/changes.ts';
import { REPOSITORY } from '../rig/paths.ts';

export interface TestServer {
  /** Starts it, or kills it and starts it again on the same store. Gives its port. */
  start(config: (folder: string) => string): Promise<number>;
  stop(): Promise<void>;
}

const machine = 'm1';
const passwords = { full: 'pfull', observer: 'pobserver' };
const config = (folder: string) =>
  renderBusConfig(REPOSITORY, { machine, passwords, portsFolder: folder, storeFolder: folder });

class Network {
  port?: number;
  readonly log = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  readonly changes = new Changes();
  private readonly clients: Bus[] = [];

  constructor(private readonly server: TestServer) {}

  async restart(whileDown = () => {}) {
    this.port = undefined;
    const port = await this.server.start(config);
    whileDown();
    const connection = await dial({ machine, port, passwords });
    await createStreams(connection, machine, 'file');
    await connection.close();
    this.port = port;
  }

  async client() {
    const bus = new Bus({ machine, locate: () => (this.port ? { port: this.port, passwords } : undefined) });
    this.clients.push(bus);
    await bus.ready();
    return bus;
  }

  async serve(handlers: Parameters<typeof serve>[1], terminal?: string) {
    const bus = await this.client();
    serve({ bus, log: this.log, metrics: new Metrics() }, handlers, terminal);
    await bus.ready();
  }

  /** A list to push to, and a way to wait for its length. */
  collector<T>() {
    const items: T[] = [];
    const add = (item: T) => {
      items.push(item);
      this.changes.notify();
    };
    const count = (length: number) => this.until(() => items.length >= length && items);
    return { add, count };
  }

  until<T>(probe: () => T) {
    return this.changes.until(probe, () => String(probe));
  }

  async close() {
    await Promise.all(this.clients.map((bus) => bus.close()));
    await this.server.stop();
  }
}

const dismissed = (name: string) => ['session.dismissed', { session: 'a', name }] as const;

export function busContract(create: () => TestServer, obstacle?: string) {
  const test = base.extend<{ network: Network }>({
    network: async ({ skip }, use) => {
      skip(obstacle !== undefined, obstacle);
      const network = new Network(create());
      await network.restart();
      await use(network);
      await network.close();
    },
  });

  test('a handler gets a checked request with its defaults, and unknown fields are ignored', async ({
    network,
  }) => {
    await network.serve({ 'pty.read': (input) => ({ lines: [JSON.stringify(input)] }) });
    const { lines } = await (
      await network.client()
    ).call('pty.read', { id: 'a', source: 'screen', later: 1 });
    expect(JSON.parse(lines[0])).toEqual({ id: 'a', source: 'screen', styled: false });
  });

  test('a refusal keeps its code, a bug is logged, and bad input reaches no handler', async ({ network }) => {
    const remove = vi.fn(({ id }) => {
      throw id === 'bug' ? new TypeError('oops') : new MusterError('refused', 'No.');
    });
    await network.serve({ 'pty.remove': remove });
    const bus = await network.client();
    await expect(bus.call('pty.remove', { id: 'a' })).rejects.toMatchObject({
      code: 'refused',
      message: 'No.',
    });
    await expect(bus.call('pty.remove', { id: 'bug' })).rejects.toMatchObject({ code: 'failed' });
    expect(network.log.error).toHaveBeenCalledOnce();
    await expect(bus.call('pty.remove', { id: '../a' })).rejects.toMatchObject({ code: 'usage' });
    expect(remove).toHaveBeenCalledTimes(2);
  });

  test('"nobody listens" is told apart from "no answer"', async ({ network }) => {
    const bus = await network.client();
    await expect(bus.call('sessions.list', {}, { once: true })).rejects.toMatchObject({
      code: 'unavailable',
    });
    await network.serve({ 'sessions.list': () => new Promise(() => {}) });
    await expect(bus.call('sessions.list', {}, { timeoutMs: 1 })).rejects.toMatchObject({ code: 'timeout' });
  });

  test("a terminal's operations reach that terminal alone", async ({ network }) => {
    await network.serve({ 'terminal.write': () => ({ written: true }) }, 'a');
    await network.serve({ 'terminal.write': () => ({ written: false }) }, 'b');
    const bus = await network.client();
    expect(await bus.call('terminal.write', { id: 'a', data: '' })).toEqual({ written: true });
    expect(await bus.call('terminal.write', { id: 'b', data: '' })).toEqual({ written: false });
  });

  test('bodies past the limit of one message travel whole, both ways and side by side', async ({
    network,
  }) => {
    await network.serve({ 'pty.spawn': ({ command }) => command });
    const bus = await network.client();
    const echo = (text: string) =>
      bus.call('pty.spawn', { id: 'a', command: [text], cwd: '/', env: {}, size: { cols: 2, rows: 2 } });
    const texts = ['é', '界', '🙂'].map((letter) => letter.repeat(1 << 20));
    const replies = await Promise.all(texts.map(echo));
    expect(replies.map(([text], index) => text === texts[index])).toEqual([true, true, true]);
    await expect(echo('x'.repeat(33 << 20))).rejects.toMatchObject({ code: 'refused' });
  });

  test('handlers and subscriptions come back after a restart, and a call waits for that', async ({
    network,
  }) => {
    await network.serve({ 'sessions.list': () => [] });
    const bus = await network.client();
    const { add, count } = network.collector<string>();
    bus.subscribe(bytesSubject(machine, 'a'), (message) => add(message.string()));
    await network.restart();
    expect(await bus.call('sessions.list', {}, { repeatable: true })).toEqual([]);
    bus.publish(bytesSubject(machine, 'a'), 'raw');
    expect(await count(1)).toEqual(['raw']);
  });

  test('a view gives its records, then changes, and is rebuilt after a restart', async ({ network }) => {
    const view = new ViewPublisher(await network.client(), 'sessions', [
      ['a', { name: 'one' }],
      ['b', { name: 'two' }],
      ['c', { name: 'three' }],
    ]);
    const { records, ready } = watchView(await network.client(), 'sessions', () => network.changes.notify());
    const names = () => [...records.values()].map(({ name }) => name).join();
    await ready;
    expect(names()).toBe('one,two,three');

    view.set('a', { name: 'uno' });
    view.delete('b');
    await network.until(() => names() === 'uno,three');

    await network.restart(() => {
      view.delete('c');
      view.set('d', { name: 'four' });
    });
    await network.until(() => names() === 'uno,four');
  });

  test('watchers that join during a storm of changes all end up with the same records', async ({
    network,
  }) => {
    const [owner, reader] = [await network.client(), await network.client()];
    const view = new ViewPublisher(owner, 'sessions');
    const truth = new Map();
    const watches = [];
    const steps = fc.sample(fc.tuple(fc.nat(20), fc.nat(9)), { seed: 1, numRuns: 3000 });
    for (const [step, [key, dice]] of steps.entries()) {
      if (dice > 0) view.set(`k${key}`, truth.set(`k${key}`, { step }).get(`k${key}`));
      else if (truth.delete(`k${key}`)) view.delete(`k${key}`);
      if (step % 100 === 0) watches.push(watchView(reader, 'sessions', () => network.changes.notify()));
      if (step % 10 === 0) await owner.ready();
    }
    await Promise.all(watches.map(({ ready }) => ready));
    await network.until(() => watches.every(({ records }) => isDeepStrictEqual(records, truth)));
  });

  test("a view's new owner removes the records that it does not have", async ({ network }) => {
    const old = new ViewPublisher(await network.client(), 'sessions', [['a', { name: 'stale' }]]);
    const { records, ready } = watchView(await network.client(), 'sessions', () => network.changes.notify());
    await ready;
    old.stop();
    void new ViewPublisher(await network.client(), 'sessions', [['b', { name: 'fresh' }]]);
    await network.until(() => [...records.keys()].join() === 'b');
  });

  test('a follower gets stored and new events once and in order, across a restart', async ({ network }) => {
    const bus = await network.client();
    const emit = eventEmitter(bus);
    emit(...dismissed('before'));
    const { add, count } = network.collector<string>();
    followEvents(await network.client(), { since: new Date(0) }, ({ name }) => add(name));
    await count(1);
    await network.restart(() => {
      void network.until(() => !bus.connected).then(() => emit(...dismissed('meanwhile')));
      bus.whileConnected(() => () => network.changes.notify());
    });
    await count(2);
    emit(...dismissed('after'));
    expect(await count(3)).toEqual(['before', 'meanwhile', 'after']);
  });

  test('an observer hears events, and can neither send nor hear anything else', async ({ network }) => {
    const servers = `127.0.0.1:${network.port}`;
    await expect(connect({ servers, user: 'full', pass: passwords.observer })).rejects.toThrow(
      /authorization/i,
    );
    await expect(connect({ servers })).rejects.toThrow(/authorization/i);

    const bus = await network.client();
    const observer = await connect({ servers, user: 'observer', pass: passwords.observer, reconnect: false });
    const [heard, sent] = [network.collector<string>(), network.collector<string>()];
    for (const subject of [
      '>',
      'muster.>',
      'muster.*.bytes.>',
      'muster.*.cmd.>',
      '$KV.>',
      'muster.*.evt.>',
    ]) {
      observer.subscribe(subject, {
        callback: (error, message) => void (error ?? heard.add(message.subject)),
      });
    }
    bus.subscribe('muster.>', ({ subject }) => sent.add(subject));
    await bus.ready();
    observer.publish(commandSubject(machine, 'sessions.kill'), '{}');
    observer.publish(eventSubject(machine, 'forged'), '{}');
    await observer.flush();

    const subjects = [commandSubject, bytesSubject, eventSubject].map((subject) => subject(machine, 'real'));
    for (const subject of subjects) bus.publish(subject, '{}');
    expect(await sent.count(3)).toEqual(subjects);
    expect(await heard.count(1)).toEqual([eventSubject(machine, 'real')]);
    await observer.close();
  });
}
