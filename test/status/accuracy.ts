/** Prints the table in docs/status.md. */
import { load, MODES, quantile, recordingsFor, score } from './score.ts';

console.log(
  '| Signals | Exact | Wrong or missed states | Delay, p50 | Delay, p95 |\n| --- | --- | --- | --- | --- |',
);
for (const [mode, change] of Object.entries(MODES)) {
  const scores = (await Promise.all(recordingsFor(mode).map(load))).map((cast) => score(change(cast)));
  const exact = scores.filter(({ faults }) => faults.length === 0).length;
  const wrong = scores.filter(({ wrong: isWrong }) => isWrong).length;
  const delays = scores.flatMap((each) => each.delays);
  const [median, tail] = [0.5, 0.95].map((share) => `${Math.round(1000 * quantile(delays, share))} ms`);
  console.log(`| With ${mode} | ${exact} of ${scores.length} | ${wrong} | ${median} | ${tail} |`);
}
