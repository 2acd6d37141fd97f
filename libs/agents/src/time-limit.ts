/** A user's pattern can backtrack for ever, and the service that runs it serves every session. */
import { createContext, Script } from 'node:vm';

/** Only a script's timeout can stop a pattern that is running. */
const script = new Script('run()');
const context = createContext();

/** Runs a pure function, and gives nothing if it had to be stopped. */
export function withinTime<T>(limitMs: number, run: () => T): { result: T } | undefined {
  context['run'] = run;
  try {
    return { result: script.runInContext(context, { timeout: limitMs }) as T };
  } catch (error) {
    // It is an Error of the script's realm, so `instanceof` cannot tell.
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
}
