import { runService, scoped } from '@muster/bus/service';
import { watchView } from '@muster/bus/views';
import { watchSettings } from '@muster/config/settings';
import * as Effect from 'effect/Effect';
import { AwakeKeeper } from './awake/keeper.ts';
import { Book } from './book.ts';
import { findDesktop, runChannels } from './channels/channels.ts';
import { Desk } from './desk.ts';
import { messageHandlers } from './sources/messages.ts';
import { followPulls } from './sources/pulls.ts';
import { followSessions } from './sources/sessions.ts';
import { Surroundings } from './sources/surroundings.ts';
import { Switchboard } from './switchboard.ts';

runService(
  'notify',
  Effect.fnUntraced(function* (context) {
    const book = yield* Effect.acquireRelease(
      Effect.promise(() => Book.open(context)),
      (opened) => Effect.promise(() => opened.close()),
    );
    const awake = yield* Effect.acquireRelease(
      Effect.sync(() => new AwakeKeeper(context)),
      (opened) => Effect.promise(() => opened.stop()),
    );
    yield* Effect.promise(() => awake.load());
    const desktop = findDesktop(context);
    const switchboard = new Switchboard(context, book, desktop !== undefined);
    const surroundings = yield* scoped(() =>
      new Surroundings(context.bus).on('session', (id, session) => awake.hear(id, session)),
    );
    const desk = yield* scoped(
      () => new Desk(context, book, switchboard, (alert) => surroundings.namesOf(alert)),
    );
    followSessions(surroundings, desk, book);
    // A viewer whose window was closed cannot say that it has left.
    yield* scoped(() =>
      watchView(context.bus, 'terminals', (id, terminal) => terminal?.viewers || desk.left(id)),
    );
    yield* scoped(() => followPulls(context.bus, desk, book));
    yield* scoped(() => runChannels(context, book, switchboard, desktop));
    const reconsider = (): void => void Promise.allSettled([desk.signal({ type: 'time' }), awake.update()]);
    yield* scoped(() => watchSettings(context.home, reconsider));

    return {
      handlers: {
        ...messageHandlers(context, desk, book, surroundings),
        'notify.activity': ({ unread, limit }) =>
          book.page.ledger.entries
            .map(({ alert }) => alert)
            .filter(({ read }) => !(unread && read))
            .reverse()
            .slice(0, limit),
        'notify.read': ({ alerts }) => desk.signal({ type: 'read', alerts }).then(() => ({})),
        'notify.typing': ({ id, left }) => {
          if (left) desk.left(id);
          else desk.typed(id);
          return {};
        },
        'notify.channels': () => switchboard.list(),
        'notify.channel': async (request) => {
          const { channel, on } = request;
          await switchboard.update(request);
          if (on === false) await desk.signal({ type: 'acknowledged', channel, seq: Infinity });
          return switchboard.describe(channel);
        },
        'notify.acknowledge': (request) => desk.signal({ type: 'acknowledged', ...request }).then(() => ({})),
        'notify.mute': async (request) => {
          await switchboard.mute(request);
          reconsider();
          return switchboard.list();
        },
        'notify.awake': (request) => awake.handle(request),
      },
      state: () => ({ channels: switchboard.list(), causes: book.page.ledger.causes }),
      gauges: () => ({ alerts: book.page.ledger.entries.length, dispatches: book.page.ledger.outbox.length }),
    };
  }),
);
