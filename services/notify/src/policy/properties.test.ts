import { isWait } from '@muster/protocol/alerts';
import { STATES } from '@muster/protocol/states';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TYPING_MS } from './feed.ts';
import { MAX_DELAYS, WALKED_AWAY_MS } from './schedule.ts';
import { Simulation } from './testing.ts';

const CHANNELS = ['desktop', 'telegram'];
const id = fc.constantFrom('a', 'b', 'c');
const step = fc.record({
  pause: fc.constantFrom(1, 1, 300, 900, 1500, 20_000, 70_000, 700_000),
  act: fc.oneof(
    { weight: 8, arbitrary: fc.tuple(fc.constant('verdict'), id, fc.constantFrom(...STATES)) },
    {
      weight: 6,
      arbitrary: fc.tuple(fc.constantFrom('type', 'look', 'dismiss', 'message', 'read', 'acknowledge'), id),
    },
    fc.tuple(fc.constant('mute'), id),
  ),
});
const history = fc.array(step, { maxLength: 60, size: 'max' });

/** With `crashes`, the service restarts after each step and hears the whole roster again. */
function play(steps, { crashes = false } = {}) {
  let mutedUntil = 0;
  const run = new Simulation({
    channelsFor: () => CHANNELS,
    silentUntil: (channel) => (channel === 'telegram' ? mutedUntil : 0),
  });
  const [roster, keys, causes, mutes] = [new Map(), [], [], []];
  const publish = (session, verdict) =>
    run.verdict(session, roster.set(session, verdict).get(session).state, verdict);
  for (const { pause, act } of steps) {
    const [what, session, state] = act;
    run.wait(pause);
    if (what === 'verdict' && ['done', 'permission', 'question', 'error'].includes(state))
      causes.push(session);
    if (what === 'verdict') publish(session, { state, since: new Date(run.now).toISOString() });
    if (what === 'look' && roster.has(session)) publish(session, { ...roster.get(session), seen: true });
    if (what === 'dismiss' && roster.delete(session)) run.signal({ type: 'dismissed', session });
    if (what === 'type') keys.push({ session, at: run.type(session).now });
    if (what === 'message')
      run.signal({ type: 'news', news: { kind: 'message', title: 'm', session, cause: `${run.now}` } });
    if (what === 'read') run.signal({ type: 'read' });
    if (what === 'acknowledge') run.signal({ type: 'acknowledged', channel: 'desktop', seq: run.ledger.seq });
    if (what === 'mute') {
      mutes.push([run.now, (mutedUntil = run.now + 100_000)]);
      run.signal({ type: 'time' });
    }
    if (crashes) run.restart();
    if (crashes) for (const [each, verdict] of roster) run.verdict(each, verdict.state, verdict);
  }
  run.wait(3_600_000);
  const alerts = run.ledger.entries.map(({ alert }) => alert);
  const about = (alert, channel) =>
    run.sent.filter((each) => each.channel === channel && each.alerts.some((one) => one.id === alert.id));
  return {
    run,
    alerts,
    about,
    keys,
    causes,
    mutes,
    shown: run.sent.filter(({ action }) => action !== 'withdraw'),
  };
}

const check = (holds, numRuns = 150) => fc.assert(fc.property(history, holds), { seed: 1, numRuns });

test('each cause makes one alert, told at most once, reminded of at most once, and withdrawn when it ends', () => {
  check((steps) => {
    const { alerts, about, causes } = play(steps);
    expect(alerts.filter(({ kind }) => kind !== 'message').map(({ session }) => session)).toEqual(causes);
    for (const alert of alerts) {
      for (const channel of CHANNELS) {
        const life = about(alert, channel).map(({ action }) => action);
        const allowed = alert.ended
          ? ['', 'raise withdraw', 'raise remind withdraw withdraw']
          : ['', 'raise', 'raise remind'];
        expect(allowed).toContain(life.join(' '));
        if (life.includes('remind')) expect(isWait(alert)).toBe(true);
      }
    }
  });
});

test('a wait that stands reaches every channel in the end, and then no timer is left', () => {
  check((steps) => {
    const { run, alerts, about } = play(steps);
    for (const alert of alerts.filter((each) => isWait(each) && !each.ended))
      expect(CHANNELS.map((channel) => about(alert, channel)[0]?.action)).toEqual(['raise', 'raise']);
    expect(run.wakeAt).toBeUndefined();
  });
});

test('restarts at any step change nothing', () => {
  check((steps) => {
    expect(play(steps, { crashes: true }).run.sent).toEqual(play(steps).run.sent);
  }, 40);
});

test('nothing is told of a session that is being typed in, or on a muted channel', () => {
  check((steps) => {
    const { shown, keys, mutes } = play(steps);
    for (const { alerts, at, channel } of shown) {
      for (const alert of alerts) {
        const span = isWait(alert) ? WALKED_AWAY_MS : TYPING_MS;
        expect(
          keys.filter((key) => key.session === alert.session && key.at < at && at < key.at + span),
        ).toEqual([]);
      }
      if (channel === 'telegram') expect(mutes.filter(([from, to]) => from < at && at < to)).toEqual([]);
    }
  });
});

test('with nobody typing or muting, alerts wait one to five delays, and messages are a delay apart', () => {
  check((steps) => {
    const { shown } = play(steps.filter(({ act }) => !['type', 'mute'].includes(act[0])));
    const raised = shown.filter(({ channel, action }) => channel === 'telegram' && action === 'raise');
    for (const [index, { alerts, at }] of raised.entries()) {
      const waited = at - Math.min(...alerts.map(({ time }) => Date.parse(time)));
      expect(waited).toBeGreaterThanOrEqual(1000);
      expect(waited).toBeLessThanOrEqual(MAX_DELAYS * 1000);
      expect(at - (raised[index - 1]?.at ?? 0)).toBeGreaterThanOrEqual(1000);
    }
  });
});
