/** The supervisor's services. Each is the bundle of that name in a build. */
export const SERVICES = [
  'pty',
  'status',
  'sessions',
  'notify',
  'git',
  'workspaces',
  'github',
  'telegram',
  'tasks',
  'web',
] as const;

export type ServiceName = (typeof SERVICES)[number] | 'supervisor';

const ALWAYS_RUNNING: readonly ServiceName[] = ['pty', 'status', 'sessions', 'notify'];

/** The others start on their first request, or at once when they have standing work. */
export function startsOnDemand(name: string): boolean {
  return SERVICES.some((service) => service === name && !ALWAYS_RUNNING.includes(service));
}
