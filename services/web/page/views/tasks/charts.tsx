import { compact } from '@muster/face/usage';
import type { UsageRow } from '@muster/protocol/tasks';
import type { ReactNode } from 'react';
import { type Bar, byDay, byProject, roundUp } from './totals.ts';

const MAX_PROJECTS = 7;
const COLOURS = 6;

const colourOf = (index: number): string => `var(--series-${index % COLOURS})`;
const dayName = (day: string): string =>
  new Date(`${day}T12:00`).toLocaleDateString([], { month: 'short', day: 'numeric' });

/** Today in this browser, or where Muster runs if a row shows that it is later there. */
function lastDay(rows: UsageRow[]): string {
  const today = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  return rows.reduce((last, { day }) => (day > last ? day : last), today);
}

export default function Charts({ rows, days }: { rows: UsageRow[]; days: number }): ReactNode {
  const agents = [...new Set(rows.map(({ agent }) => agent))].sort();
  const [daily, projects] = [byDay(rows, agents, lastDay(rows), days), byProject(rows, agents)];
  const top = roundUp(Math.max(...daily.map(({ total }) => total)));
  const words = (name: string, { parts }: Bar): string =>
    `${name}: ${parts.flatMap((part, index) => (part > 0 ? `${agents[index]} ${compact(part)}` : [])).join(', ') || 'none'}`;
  const pieces = ({ parts }: Bar, whole: number): ReactNode =>
    parts.map(
      (part, index) =>
        part > 0 && (
          <i key={index} style={{ flexBasis: `${(100 * part) / whole}%`, background: colourOf(index) }} />
        ),
    );

  return (
    <div className="charts">
      <figure className="card stack">
        <figcaption className="row wrap">
          <strong className="grow">By day</strong>
          {agents.map((agent, index) => (
            <span key={agent} className="legend row muted small">
              <i style={{ background: colourOf(index) }} />
              {agent}
            </span>
          ))}
        </figcaption>
        <div className="plot muted small">
          <div className="plot-axis" aria-hidden>
            {[top, top / 2, 0].map((value) => (
              <span key={value}>{compact(value)}</span>
            ))}
          </div>
          <div className="plot-bars">
            {daily.map((bar) => (
              <div key={bar.label} role="img" title={words(dayName(bar.label), bar)}>
                {pieces(bar, top)}
              </div>
            ))}
          </div>
          <div className="plot-days" aria-hidden>
            {daily.map(({ label }, index) => (
              <span key={label}>{(days - 1 - index) % Math.ceil(days / 4) === 0 && dayName(label)}</span>
            ))}
          </div>
        </div>
      </figure>
      <figure className="card stack">
        <figcaption>
          <strong>By project</strong>
        </figcaption>
        {projects.slice(0, MAX_PROJECTS).map((bar) => (
          <div key={bar.label} className="share">
            <span className="clip">{bar.label}</span>
            <div role="img" title={words(bar.label, bar)}>
              {pieces(bar, projects[0]?.total ?? 1)}
            </div>
            <span className="muted small">{compact(bar.total)}</span>
          </div>
        ))}
        {projects.length > MAX_PROJECTS && (
          <span className="muted small">and {projects.length - MAX_PROJECTS} smaller ones</span>
        )}
      </figure>
    </div>
  );
}
