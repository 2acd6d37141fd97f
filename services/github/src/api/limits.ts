/** Reading GitHub's several ways of saying "slow down". */

export interface Answer {
  status: number;
  headers: Record<string, string | number | undefined>;
  /** The errors of a GraphQL answer, or the message of a REST one. */
  errors: { type?: string; message: string }[];
}

const MINUTE_MS = 60_000;
const LONGEST_MS = 60 * MINUTE_MS;

/** How long to stay silent, or nothing if this is no rate limit. `strikes` counts the limits just before it. */
export function silenceAfter(
  { status, headers, errors }: Answer,
  now: number,
  strikes: number,
): number | undefined {
  const exhausted = String(headers['x-ratelimit-remaining']) === '0';
  const retryAfter = Number(headers['retry-after']) * 1000;
  const said = errors.some(
    ({ type, message }) => type === 'RATE_LIMITED' || /rate limit|abuse detection/i.test(message),
  );
  if (!said && status !== 429 && !(status === 403 && (exhausted || retryAfter > 0))) return undefined;

  const untilReset = Number(headers['x-ratelimit-reset']) * 1000 - now;
  const stated = retryAfter > 0 ? retryAfter : exhausted && untilReset > 0 ? untilReset : undefined;
  return Math.min(stated ?? MINUTE_MS * 2 ** strikes, LONGEST_MS);
}
