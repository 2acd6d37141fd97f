/** Replays journals on a thread of its own, so that reading one never holds up a terminal. */
import { parentPort } from 'node:worker_threads';
import { readJournal } from './format.ts';
import { history, lastScreen } from './replay.ts';

export type Job =
  | { want: 'screen'; styled: boolean }
  | { want: 'history'; limit?: number }
  | { want: 'matches'; text: string; limit: number };

export interface Result {
  lines: string[];
  /** For matches, the number of each line in the history, from 1. */
  numbers: number[];
  damaged: string[];
}

function run(folder: string, job: Job): Result {
  const { files, damaged } = readJournal(folder);
  if (job.want === 'screen') return { lines: lastScreen(files, job.styled), numbers: [], damaged };
  if (job.want === 'history') return { lines: history(files, job.limit), numbers: [], damaged };
  const text = job.text.toLowerCase();
  const found = [...history(files).entries()].filter(([, line]) => line.toLowerCase().includes(text));
  const latest = found.slice(-job.limit);
  return { lines: latest.map(([, line]) => line), numbers: latest.map(([index]) => index + 1), damaged };
}

parentPort?.on('message', ([folder, job]: [string, Job]) => parentPort?.postMessage(run(folder, job)));
