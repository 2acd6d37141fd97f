/** The services that the supervisor keeps running. Each is the bundle of that name in a build. */
export const SERVICES = ['pty', 'status', 'sessions'] as const;

export type ServiceName = (typeof SERVICES)[number] | 'supervisor';
