import { messageOf } from '@muster/protocol/errors';
import type { Cli } from '../command.ts';
import { agentChecks } from './agents.ts';
import { type Check, failed, type Outcome } from './check.ts';
import { githubChecks } from './github.ts';
import { machineChecks } from './machine.ts';
import { notifyChecks } from './notify.ts';
import { sandboxChecks } from './sandbox.ts';
import { serviceChecks } from './services.ts';

export interface Finding extends Outcome {
  check: string;
}

const CHECKS: Record<string, Check> = {
  ...machineChecks,
  ...serviceChecks,
  ...agentChecks,
  ...sandboxChecks,
  ...notifyChecks,
  ...githubChecks,
};

export async function examine(cli: Cli): Promise<Finding[]> {
  // A first start fetches nats-server and makes the home. If it fails, the checks that need it say so.
  await Promise.allSettled([cli.connect()]);
  const findings = Object.entries(CHECKS).map(async ([check, run]) => {
    const outcomes = await Promise.resolve(cli)
      .then(run)
      .catch((error: unknown) => [
        failed(messageOf(error).replace('`muster doctor` says', '`muster logs` may say')),
      ]);
    return outcomes.map((outcome) => ({ check, ...outcome }));
  });
  return (await Promise.all(findings)).flat();
}
