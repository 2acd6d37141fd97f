import { compact } from '@muster/face/usage';
import type { Meter } from '@muster/protocol/tasks';
import type { ReactNode } from 'react';
import { href } from '../../state/route.ts';

const MEASURES: Record<Meter['measure'], string> = {
  runs: 'Tasks today',
  tokens: 'Tokens today',
  minutes: 'Minutes today',
  'five-hour': 'Five-hour window',
  weekly: 'Weekly window',
};
/** From this share of a limit on, its meter warns. */
const NEAR = 0.8;

function Gauge({ meter: { measure, used, limit, project, resetsAt, setting } }: { meter: Meter }): ReactNode {
  const unit = measure === 'five-hour' || measure === 'weekly' ? '%' : '';
  const [label, share] = [MEASURES[measure] + (project ? ` in ${project}` : ''), (used ?? 0) / limit];
  return (
    <div
      className="gauge"
      title={`${setting}${resetsAt ? `; resets ${new Date(resetsAt).toLocaleString()}` : ''}`}
    >
      <div className="row small">
        <span className="grow clip">{label}</span>
        <span className="muted">
          {used === null ? 'not reported' : `${compact(Math.round(used))}${unit} of ${compact(limit)}${unit}`}
        </span>
      </div>
      <progress
        className="meter"
        data-tone={share >= 1 ? 'bad' : share >= NEAR ? 'attention' : 'accent'}
        aria-label={label}
        max={limit}
        value={used ?? 0}
      />
    </div>
  );
}

export function Meters({ meters }: { meters: Meter[] }): ReactNode {
  return (
    <div className="limits">
      {[...new Set(meters.map(({ agent }) => agent))].map((agent) => (
        <div key={agent} className="card stack">
          <div className="row">
            <strong className="grow">{agent === 'all' ? 'All agents' : agent}</strong>
            <a className="small" href={href('settings', 'budgets')}>
              Change
            </a>
          </div>
          {meters
            .filter((meter) => meter.agent === agent)
            .map((meter) => (
              <Gauge key={`${meter.measure} ${meter.project}`} meter={meter} />
            ))}
        </div>
      ))}
    </div>
  );
}
