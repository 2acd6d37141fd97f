/** The same behaviour of an agent, as another machine might have delivered it. */
import type { Cast, CastEvent } from '@muster/verdict/cast';
import fc from 'fast-check';
import { withEvents } from './score.ts';

function randoms(seed: number) {
  const draws = fc.sample(fc.noBias(fc.nat(9999)), { seed, numRuns: 997 });
  let next = 0;
  return () => draws[next++ % draws.length]! / 10_000;
}

function inOrder(cast: Cast): Cast {
  return { ...cast, events: cast.events.toSorted(([a], [b]) => a - b) };
}

/** Cuts reads at any character, and lets up to `gapMs` pass between the pieces. */
export function rechunked(cast: Cast, seed: number, gapMs = 10) {
  const random = randoms(seed);
  let latest = 0;
  const cut = ([t, kind, text]: CastEvent): CastEvent[] => {
    if (kind !== 'o') return [[t, kind, text]];
    const characters = [...text];
    const at = Math.floor(random() * characters.length);
    const from = Math.max(latest, t);
    latest = Math.max(from, t + (random() * gapMs) / 1000);
    return [
      [from, kind, characters.slice(0, at).join('')],
      [latest, kind, characters.slice(at).join('')],
    ];
  };
  return inOrder(withEvents(cast, cut));
}

/** Each hook arrives up to `lateMs` later, in the order they were sent. */
export function lateHooks(cast: Cast, seed: number, lateMs = 200) {
  const random = randoms(seed);
  let latest = 0;
  const delay = ([t, kind, text]: CastEvent): CastEvent[] => [
    [kind === 'h' ? (latest = Math.max(latest, t + (random() * lateMs) / 1000)) : t, kind, text],
  ];
  return inOrder(withEvents(cast, delay));
}

export function paced(cast: Cast, factor: number) {
  return withEvents(cast, ([t, kind, text]) => [[t * factor, kind, text]]);
}
