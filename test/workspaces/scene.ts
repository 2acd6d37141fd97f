/** A project whose remote is on the fake GitHub, for the tests of `clean`. */
import { Checkout } from '../rig/checkout.ts';
import { FakeGitHub, TOKEN } from '../rig/github/server.ts';
import { Rig } from '../rig/rig.ts';

export async function openScene(files: Record<string, string>) {
  const [rig, github] = [new Rig(), await FakeGitHub.start()];
  rig.env.GH_TOKEN = TOKEN;
  const app = Checkout.create(rig, 'app', files);
  const origin = app.publish();
  app.git('remote', 'set-url', 'origin', 'https://github.com/acme/app');
  app.git('config', `url.${origin.path}.insteadOf`, 'https://github.com/acme/app');
  const repository = github.repository('acme/app', { folder: origin.path });
  await rig.ok('config', 'set', 'github.api-url', `http://${github.host}`);
  const bus = await rig.bus();

  return {
    rig,
    app,
    origin,
    github,
    call: (name, input) => bus.call(name, { ...input, env: rig.env }, { timeoutMs: 60_000 }),
    /** Pushes a branch, and opens its pull request. */
    propose(branch: string) {
      app.git('push', 'origin', branch);
      return github.open(repository, branch);
    },
    close: () => rig.close().finally(() => github.close()),
  };
}
