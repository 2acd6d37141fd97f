import { runService, scoped } from '@muster/bus/service';
import { watchView } from '@muster/bus/views';
import * as Effect from 'effect/Effect';
import { handlers } from './handlers.ts';
import { Hosts } from './hosts.ts';
import { Poller } from './polling/poller.ts';
import { Tokens } from './tokens.ts';

runService(
  'github',
  Effect.fnUntraced(function* (context) {
    const { bus } = context;
    const tokens = new Tokens(context);
    const hosts = new Hosts(context, tokens);
    const poller = yield* Effect.acquireRelease(
      Effect.sync(() => new Poller(context, hosts)),
      (started) => Effect.promise(() => started.stop()),
    );
    // The call also wakes the service whose view is watched next.
    const workspaces = yield* Effect.promise(() =>
      bus.call('workspaces.list', { archived: true }, { repeatable: true }),
    );
    yield* Effect.promise(() => poller.start(workspaces));
    yield* scoped(() => watchView(bus, 'workspaces', (id, workspace) => void poller.follow(id, workspace)));

    return {
      handlers: handlers({ context, tokens, hosts, poller }),
      state: () => poller.all().map((watch) => watch.state()),
      gauges: () => ({ branches: poller.all().length }),
    };
  }),
);
