/** Counters, in the text format of Prometheus. Labels must come from a small, fixed set. */
export class Metrics {
  private readonly series = new Map<string, number>();

  add(name: string, amount = 1, labels: Record<string, string> = {}): void {
    const pairs = Object.entries(labels).map(([label, value]) => `${label}=${JSON.stringify(value)}`);
    const key = pairs.length > 0 ? `${name}{${pairs.join(',')}}` : name;
    this.series.set(key, (this.series.get(key) ?? 0) + amount);
  }

  /** The counters, and beside them what is measured at this moment. */
  render(gauges: Record<string, number>): string {
    const lines = [...this.series, ...Object.entries(gauges)].map(
      ([key, value]) => `muster_${key} ${value}\n`,
    );
    return lines.sort().join('');
  }
}
