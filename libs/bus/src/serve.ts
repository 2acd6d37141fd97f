import {
  type Input,
  type OperationName,
  type OperationOf,
  operations,
  type Output,
} from '@muster/protocol/catalog';
import { describeIssue, plainLimits } from '@muster/protocol/define';
import { isMusterError, messageOf, MusterError } from '@muster/protocol/errors';
import { commandSubject, operationPath } from '@muster/protocol/subjects';
import type { Log } from '@muster/store/log';
import type { Bus, Stop } from './client.ts';
import type { Metrics } from './metrics.ts';
import { Assembler, decode, encode, sendInParts } from './parts.ts';
import type { Reply } from './requests.ts';

/** Gets a checked request. It throws a `MusterError` to say no; anything else it throws is logged as a bug. */
export type Handler<N extends OperationName> = (input: Input<N>) => Output<N> | Promise<Output<N>>;

/** One handler for each operation of an owner, so a new schema does not compile until it is served. */
export type Handlers<Owner extends string> = { [N in OperationOf<Owner>]: Handler<N> };

export interface Server {
  bus: Bus;
  log: Log;
  metrics: Metrics;
}

function parse<N extends OperationName>(name: N, body: Uint8Array): Input<N> {
  let request: unknown;
  try {
    request = body.length === 0 ? {} : decode(body);
  } catch {
    throw new MusterError('usage', `A request to ${name} must be JSON. See docs/subjects.md for its fields.`);
  }
  const result = operations[name].input.safeParse(request, { error: plainLimits });
  if (result.success) return result.data as Input<N>;
  throw new MusterError('usage', `Bad ${describeIssue(result.error)}. Correct it and try again.`);
}

async function answer<N extends OperationName>(
  { log, metrics }: Server,
  name: N,
  handler: Handler<N>,
  body: Uint8Array,
): Promise<Buffer> {
  const start = performance.now();
  try {
    return encode({ result: await handler(parse(name, body)) } satisfies Reply);
  } catch (error) {
    metrics.add('request_errors_total', 1, { operation: name });
    if (isMusterError(error))
      return encode({ error: { code: error.code, message: error.message } } satisfies Reply);
    log.error('An operation failed', { operation: name, error });
    const message = `${name} failed: ${messageOf(error).split('\n')[0]}. \`muster logs\` has more.`;
    return encode({ error: { code: 'failed', message } } satisfies Reply);
  } finally {
    metrics.add('requests_total', 1, { operation: name });
    metrics.add('request_seconds_total', (performance.now() - start) / 1000, { operation: name });
  }
}

/** Serves operations, across restarts of the bus. `terminal.*` operations are served for one `terminal`. */
export function serve(
  server: Server,
  handlers: { [N in OperationName]?: Handler<N> },
  terminal?: string,
): Stop {
  const stops = (Object.keys(handlers) as OperationName[]).map((name) => {
    const handler = handlers[name] as Handler<OperationName>;
    return server.bus.whileConnected((connection) => {
      const assembler = new Assembler();
      const subscription = connection.subscribe(
        commandSubject(server.bus.machine, operationPath(name, terminal)),
        {
          callback: (error, message) => {
            const body = !error && assembler.add(message.reply ?? '', message);
            if (!body) return;
            void answer(server, name, handler, body).then((reply) => {
              if (message.reply && !connection.isClosed()) sendInParts(connection, message.reply, reply);
            });
          },
        },
      );
      // Draining answers the requests that are already on their way here.
      return () => void Promise.allSettled([subscription.drain()]);
    });
  });
  return () => stops.forEach((stop) => stop());
}
