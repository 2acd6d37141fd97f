import { closest, distance } from 'fastest-levenshtein';

/** Why something did not happen, and the exit code that the CLI gives for it. */
export const EXIT_CODES = {
  failed: 1,
  /** What was named does not exist. */
  'not-found': 1,
  /** Nobody took the request, so it is safe to send again. */
  unavailable: 1,
  usage: 2,
  /** Understood, but it would lose or clobber something. */
  refused: 3,
  timeout: 124,
} as const;

export type ErrorCode = keyof typeof EXIT_CODES;

/** An error for a person: one line with the cause and the next step. It crosses the bus whole. */
export class MusterError extends Error {
  override readonly name = 'MusterError';

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** Goes by name, because each bundle has its own copy of the class. */
export function isMusterError(error: unknown, code?: ErrorCode): error is MusterError {
  if (!(error instanceof Error) || error.name !== 'MusterError') return false;
  return code === undefined || (error as MusterError).code === code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether a system call failed with one of these codes, such as `ENOENT`. */
export function isErrno(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && codes.includes((error as NodeJS.ErrnoException).code ?? '');
}

/** ` Did you mean "x"?` when a known word is a slip of the fingers away, else nothing. */
export function didYouMean(typed: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const word = typed.toLowerCase();
  const best = closest(word, known);
  // Any word of two letters is two steps from any other.
  const most = Math.min(word.length - 1, Math.max(2, word.length / 3));
  return distance(word, best) <= most ? ` Did you mean "${best}"?` : '';
}
