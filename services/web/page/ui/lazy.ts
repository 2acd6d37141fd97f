import { until } from '@muster/system/until';
import { type ComponentType, lazy as reactLazy } from 'react';
import { bus } from '../client/bus.ts';

/** A part that is loaded on use. It waits out an outage, since a browser never retries a failed import. */
export function lazy<Props>(load: () => Promise<{ default: ComponentType<Props> }>): ComponentType<Props> {
  return reactLazy(() => until(() => bus.connected, Infinity).then(load)) as ComponentType<Props>;
}
