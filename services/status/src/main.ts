import { runService } from '@muster/bus/service';
import { listen, stopListening } from '@muster/system/unix-http';
import * as Effect from 'effect/Effect';
import { explainSession, lookAt } from './inspect.ts';
import { intake } from './intake.ts';
import { HOOK_SOCKET, Trackers } from './trackers.ts';

runService(
  'status',
  Effect.fnUntraced(function* (context) {
    const trackers = yield* Effect.acquireRelease(
      Effect.sync(() => new Trackers(context)),
      (opened) => Effect.promise(() => opened.close()),
    );
    yield* Effect.promise(() => trackers.start());
    const posts = intake(context, (token) => trackers.withToken(token));
    yield* Effect.acquireRelease(
      Effect.promise(() => listen(context.home.socket(HOOK_SOCKET), posts)),
      (server) => Effect.sync(() => stopListening(server)),
    );

    return {
      handlers: {
        'status.track': (request) => trackers.track(request),
        'status.halt': (request) => trackers.halt(request),
        'status.forget': ({ id }) => trackers.forget(id).then(() => ({})),
        'status.seen': ({ id }) => {
          trackers.get(id).signal({ type: 'seen' });
          return {};
        },
        'status.report': ({ id, ...report }) => {
          trackers.get(id).report(report);
          return trackers.get(id).status;
        },
        'status.explain': ({ id }) => explainSession(trackers, id),
        'status.decide': ({ id, dialog, choice }) => trackers.get(id).decide(dialog, choice),
        'status.look': ({ id }) => lookAt(trackers, id),
      },
      state: () =>
        trackers.all().map(({ id, name, status: { agent, state, source, rule } }) => ({
          id,
          name,
          agent,
          state,
          source,
          rule,
        })),
      gauges: () => ({ sessions: trackers.all().length }),
    };
  }),
);
