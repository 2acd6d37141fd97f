/** How components read from the bus. To change something, use `bus.call`, inside `attempt` or a `Button`. */
import type { Event, EventType, OperationName, Output, Request, ViewName } from '@muster/protocol/catalog';
import { messageOf } from '@muster/protocol/errors';
import { eventSubject } from '@muster/protocol/subjects';
import { useEffect, useEffectEvent, useReducer, useState } from 'react';
import { bus } from './bus.ts';
import { useViews, type Views } from './stores.ts';

const READ_MS = 60_000;

/** A view's records, live. Undefined until its owner has published them, which one that never ran has not. */
export function useView<V extends ViewName>(view: V): Views[V] {
  useEffect(() => bus.watch(view), [view]);
  return useViews((views) => views[view]);
}

export interface Reading<T> {
  /** The last answer to this request. It stays while the request is repeated. */
  data?: T | undefined;
  error?: string | undefined;
  reload(): void;
}

/** Calls an operation that changes nothing: again when the input changes, and after each reconnect. */
export function useCall<N extends OperationName>(name: N, input: Request<N> | undefined): Reading<Output<N>> {
  const request = JSON.stringify([name, input]);
  const [answer, setAnswer] = useState<{ request: string; data?: Output<N>; error?: string }>();
  const [round, reload] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    if (!input) return undefined;
    return bus.whileConnected(() => {
      let isWanted = true;
      bus.call(name, input, { repeatable: true, timeoutMs: READ_MS }).then(
        (data) => isWanted && setAnswer({ request, data }),
        (error: unknown) => isWanted && setAnswer({ request, error: messageOf(error) }),
      );
      return () => void (isWanted = false);
    });
  }, [request, round]);
  return { ...(answer?.request === request && answer), reload };
}

/** Each JSON message on a subject, while the component is shown. */
export function useMessages<T>(subject: string, receive: (message: T) => void): void {
  const latest = useEffectEvent(receive);
  useEffect(
    () => bus.subscribe(subject, ({ data }) => latest(JSON.parse(new TextDecoder().decode(data)) as T)),
    [subject],
  );
}

/** Events from now on. Those of an outage are missed, so pair it with `useCall`. */
export function useEvent<T extends EventType>(type: T, receive: (event: Event<T>) => void): void {
  useMessages(eventSubject(bus.machine, type), receive);
}
