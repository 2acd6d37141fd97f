import { runService, scoped } from '@muster/bus/service';
import * as Effect from 'effect/Effect';
import { listAgents } from './agents.ts';
import { Conversations } from './conversation/conversations.ts';
import { readPage } from './conversation/pages.ts';
import { findReply } from './conversation/reply.ts';
import { search } from './conversation/search.ts';
import { Driver } from './driving/driver.ts';
import { dismiss, kill } from './ending.ts';
import { launch } from './launch.ts';
import { rename } from './rename.ts';
import { History } from './resume/history.ts';
import { pause, pauseFinished } from './resume/pause.ts';
import { Resumer } from './resume/resume.ts';
import { Roster } from './roster.ts';
import { ageOut, recoverStrays } from './upkeep.ts';

runService(
  'sessions',
  Effect.fnUntraced(function* (context) {
    const roster = yield* Effect.acquireRelease(
      Effect.sync(() => new Roster(context)),
      (opened) => Effect.promise(() => opened.close()),
    );
    yield* Effect.promise(() => roster.load());
    yield* scoped(() => recoverStrays(context, roster));
    const history = new History(context, roster);
    const conversations = yield* scoped(() => new Conversations(context, roster));
    const resumer = new Resumer(context, roster, history, conversations);
    const driver = yield* Effect.acquireRelease(
      Effect.sync(() => new Driver(context, roster, (session, env) => resumer.wake(session, env))),
      (opened) => Effect.promise(() => opened.close()),
    );
    yield* Effect.promise(() => driver.start());
    const parts = { context, roster, conversations, resumer, driver };
    yield* scoped(() => pauseFinished(parts));

    return {
      handlers: {
        ...driver.handlers,
        'sessions.agents': (request) => listAgents(context, request),
        'sessions.launch': (request) => launch(context, roster, driver, request),
        'sessions.list': () => roster.list(),
        'sessions.find': ({ session, prefix }) => roster.find(session, prefix),
        'sessions.rename': ({ session, name }) => rename(context, roster, roster.find(session), name),
        'sessions.kill': ({ session }) => kill(context, roster, roster.find(session)),
        'sessions.dismiss': ({ session }) => dismiss(context, roster, history, roster.find(session)),
        'sessions.resume': (request) => resumer.resume(request),
        'sessions.pause': ({ session }) => pause(parts, roster.find(session)),
        'sessions.history': (filter) => history.list(filter),
        'sessions.search': (request) => search(history, request),
        'sessions.reply': (request) => findReply(conversations, roster, request),
        'sessions.transcript': async (request) =>
          readPage(conversations, await history.find(request.session, true), request),
      },
      state: () =>
        roster.list().map(({ id, name, state, pid, hostPid }) => ({ id, name, state, pid, hostPid })),
      gauges: () => ({ sessions: roster.names().length }),
      run: ageOut(context, roster, history),
    };
  }),
);
