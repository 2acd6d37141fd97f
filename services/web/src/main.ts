import { runService, scoped } from '@muster/bus/service';
import { changeSetting, listSettings, settingNamed, watchSettings } from '@muster/config/settings';
import * as Effect from 'effect/Effect';
import { Devices } from './devices.ts';
import { saveImage } from './images.ts';
import { Site } from './site.ts';

runService(
  'web',
  Effect.fnUntraced(function* (context) {
    const devices = new Devices(context);
    const site = yield* scoped(() => new Site(context, devices));
    const align = (): Promise<unknown> => site.listen().catch((error: unknown) => context.bus.report(error));
    yield* scoped(() => watchSettings(context.home, () => void align()));
    yield* Effect.promise(align);
    return {
      handlers: {
        'web.link': ({ remote }) => site.link(remote),
        'web.devices': () => devices.list(),
        'web.revoke': ({ device }) => devices.revoke(device),
        'web.settings': () => listSettings(context.home),
        'web.set': async ({ name, text }) => ({
          value: await changeSetting(context.home, settingNamed(name), text ?? undefined),
        }),
        'web.image': (image) => saveImage(context.home.data('web', 'images'), image),
      },
      state: () => ({ port: site.port, devices: devices.list() }),
    };
  }),
);
