import { MusterError } from '@muster/protocol/errors';
import { SERVICES, startsOnDemand } from '@muster/protocol/services';
import { defineCommand } from '../command.ts';
import { Args, Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { print, toJson } from '../output/print.ts';
import { inspect } from '../start/inspect.ts';

export default defineCommand({
  summary: "Print a service's inner state, health or metrics",
  description:
    "It asks the service's own socket, so it works while the bus is down. The state and the health are JSON.",
  examples: { 'muster debug pty': 'What the host holds', 'muster debug status --metrics': 'Prometheus text' },
  args: {
    service: Args.string({ description: 'A service', required: true, options: ['supervisor', ...SERVICES] }),
  },
  flags: {
    health: Flags.boolean({ summary: 'Print /healthz', exclusive: ['metrics'] }),
    metrics: Flags.boolean({ summary: 'Print /metrics' }),
    json,
  },
  async run({ args: { service }, flags }, { home, connect }) {
    const path = flags.health ? '/healthz' : flags.metrics ? '/metrics' : '/debug/state';
    const ask = (): Promise<string | undefined> => inspect(home, service, path);
    const page = (await ask()) ?? (await connect().then(ask));
    if (!page) {
      const next = startsOnDemand(service)
        ? 'It starts when first needed; `muster services` shows whether it has.'
        : `\`muster logs ${service}\` may say why.`;
      throw new MusterError('unavailable', `${service} does not answer. ${next}`);
    }
    print(path === '/metrics' ? page.trimEnd() : toJson(JSON.parse(page), 2));
  },
});
