import { runService, scoped } from '@muster/bus/service';
import * as Effect from 'effect/Effect';
import { History } from './history.ts';
import { Host } from './host.ts';

runService(
  'pty',
  Effect.fnUntraced(function* (context) {
    const host = yield* scoped(() => new Host(context));
    yield* Effect.promise(() => host.start());
    const history = new History(context, host);
    return {
      handlers: {
        'pty.spawn': (input) => host.spawn(input),
        'pty.read': (input) => history.read(input),
        'pty.search': (input) => history.search(input),
        'pty.remove': ({ id }) => host.remove(id).then(() => ({})),
      },
      state: () => host.state(),
      gauges: () => host.gauges(),
      drain: () => host.drain(),
    };
  }),
);
