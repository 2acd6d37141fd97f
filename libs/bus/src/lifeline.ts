/**
 * A request to a service's socket that is answered once the service is ready and then stays open. Its end
 * tells of the service's end, with no polling and no need to be its parent.
 */
import type { Home } from '@muster/config/home';
import { request } from '@muster/system/unix-http';

export const LIFELINE = '/lifeline';

export interface Lifeline {
  pid: number;
  build: string;
  cut: Promise<void>;
}

/** Nothing, if the service is not listening. */
export async function holdLifeline(
  home: Home,
  name: string,
  signal?: AbortSignal,
): Promise<Lifeline | undefined> {
  const response = await request(home.socket(name), LIFELINE, signal).catch(() => undefined);
  if (!response) return undefined;
  const cut = new Promise<void>((resolve) =>
    response
      .on('error', () => resolve())
      .on('close', resolve)
      .resume(),
  );
  return {
    pid: Number(response.headers['muster-pid']),
    build: String(response.headers['muster-build']),
    cut,
  };
}
