import { stripVTControlCharacters } from 'node:util';
import { printable } from '@muster/protocol/text';

/** Enough for a test runner's summary, and little enough for a prompt. Earlier lines of the step are dropped. */
const MAX_LINES = 120;
const MAX_LINE_LENGTH = 400;

const TIMESTAMP = /^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?/;
const NEXT_STEP = /^(##\[group\]Run |Post job cleanup|Cleaning up orphan processes)/;

/**
 * The end of the step that failed a job, under the line that names its command. Steps that may fail also log
 * errors, so it is the last step with one. Without any, it is the end of the log.
 */
export async function failingPart(log: AsyncIterable<string> | Iterable<string>): Promise<string[]> {
  let step: string[] = [];
  let failed: string[] | undefined;
  let last: string[] = step;
  for await (const raw of log) {
    const line = raw.replace(TIMESTAMP, '');
    if (NEXT_STEP.test(line)) step = [];
    if (line.startsWith('##[group]Run ')) last = step;
    if (line.startsWith('##[error]')) failed = step;
    if (line.startsWith('##[endgroup]')) continue;
    const text = stripVTControlCharacters(line.slice(0, 4 * MAX_LINE_LENGTH)).replace('##[group]', '');
    if (step.push(printable(text).slice(0, MAX_LINE_LENGTH)) > MAX_LINES) step.splice(1, 2, '[…]');
  }
  return failed ?? last;
}
