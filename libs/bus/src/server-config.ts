import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Role } from './address.ts';

export interface BusConfig {
  machine: string;
  passwords: Record<Role, string>;
  portsFolder: string;
  storeFolder: string;
}

/** The text of the server's configuration, from the template in a build or a checkout. */
export function renderBusConfig(folder: string, { passwords, ...rest }: BusConfig): string {
  const values: Record<string, string> = {
    ...rest,
    fullPassword: passwords.full,
    observerPassword: passwords.observer,
  };
  const template = readFileSync(join(folder, 'deploy', 'nats.conf'), 'utf8').replace(/^#.*\n/, '');
  return template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => JSON.stringify(values[name]));
}
