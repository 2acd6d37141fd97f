/** Compares the engine's verdicts on a recording with the recording's labels. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { BUILT_IN } from '@muster/agents/built-in';
import { StatusRules } from '@muster/agents/status-rules';
import { type Cast, type CastEvent, readCast } from '@muster/verdict/cast';
import { replay } from '@muster/verdict/replay';
import { REPOSITORY } from '../rig/paths.ts';

/** How far, in seconds, a verdict may trail its label, and lead it. */
const [LATE, EARLY] = [0.75, 0.25];
const FOLDER = join(REPOSITORY, 'test/recordings');

export const RECORDINGS = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.cast.gz'))
  .map((file) => file.replace('.cast.gz', ''))
  .sort();

export function load(name: string) {
  return readCast(join(FOLDER, `${name}.cast.gz`));
}

export function rulesOf(agent: string | null | undefined) {
  return StatusRules.parse(BUILT_IN.find(({ id }) => id === agent)?.status ?? {});
}

export function changesIn(cast: Cast) {
  return replay(rulesOf(cast.header.agent), cast);
}

export function withEvents(cast: Cast, change: (event: CastEvent) => CastEvent[]): Cast {
  return { ...cast, events: cast.events.flatMap(change) };
}

export function without(cast: Cast, kind: 'h' | 'i' | 'm') {
  return withEvents(cast, (event) => (event[1] === kind ? [] : [event]));
}

/** `codes` is a pattern for the start of the sequences to take out, such as `7501`. */
export function withoutOsc(cast: Cast, codes: string) {
  const sequence = new RegExp(`\x1b\\](?:${codes});[^\x07\x1b]*(?:\x07|\x1b\\\\)`, 'g');
  return withEvents(cast, ([t, kind, text]) => [[t, kind, kind === 'o' ? text.replace(sequence, '') : text]]);
}

export const MODES = {
  'every signal': (cast: Cast) => cast,
  'no hooks': (cast: Cast) => without(cast, 'h'),
  'no hooks and no OSC 7501': (cast: Cast) => withoutOsc(without(cast, 'h'), '7501'),
};

/** An agent that speaks OSC 7501 gives up its title, so taking those reports away leaves what no user has. */
export function recordingsFor(mode: string) {
  return RECORDINGS.filter((name) => !(mode.includes('7501') && name.includes('osc7501')));
}

interface Step {
  t: number;
  state: string;
}

/** Leaves out `starting`, the next of two dialogs in a row, and an `idle` that a start-up dialog shows to have been premature. */
function steps(all: Step[]) {
  const started = all.filter(({ state }, index) => state !== 'starting' && state !== all[index - 1]?.state);
  return started.filter(
    ({ state }, index) => index > 0 || state !== 'idle' || started[1]?.state !== 'question',
  );
}

/** A recording is exact when `faults` is empty: the same states in the same order, each once and on time. */
export function score(cast: Cast) {
  const labels = steps(cast.events.filter(([, kind]) => kind === 'm').map(([t, , state]) => ({ t, state })));
  const verdicts = steps(changesIn(without(cast, 'm')));
  const [wanted, said] = [labels, verdicts].map((list) => list.map(({ state }) => state).join(' '));
  if (wanted !== said) return { faults: [`said "${said}", not "${wanted}"`], wrong: true, delays: [] };
  const timed = labels.map(({ t, state }, index) => ({
    state,
    delay: Math.round((verdicts[index]!.t - t) * 1000) / 1000,
  }));
  // When exactly an agent has finished starting is a matter of taste.
  const judged = timed.filter(({ state, delay }, index) => !(state === 'idle' && index < 2 && delay < LATE));
  const faults = judged
    .filter(({ delay }) => delay > LATE || delay < -EARLY)
    .map(
      ({ state, delay }) => `${state} was ${Math.abs(delay).toFixed(2)} s ${delay > 0 ? 'late' : 'early'}`,
    );
  return { faults, wrong: false, delays: judged.map(({ delay }) => Math.max(0, delay)) };
}

export function quantile(values: number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] ?? NaN;
}
