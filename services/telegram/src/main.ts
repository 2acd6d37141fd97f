import { runService, scoped } from '@muster/bus/service';
import { Turns } from '@muster/system/turns';
import * as Effect from 'effect/Effect';
import { Bot } from './bot.ts';

runService(
  'telegram',
  Effect.fnUntraced(function* (context) {
    const bot = yield* scoped(() => new Bot(context));
    const turns = new Turns();
    return {
      handlers: {
        'telegram.setup': (request) => turns.take('bot', () => bot.setup(request)),
        'telegram.status': () => bot.status(),
        'telegram.unpair': () => turns.take('bot', () => bot.unpair()).then(() => ({})),
      },
      run: Effect.promise(() => turns.take('bot', () => bot.align())).pipe(Effect.andThen(Effect.never)),
      state: () => bot.status(),
    };
  }),
);
