import { existsSync } from 'node:fs';
import { stoppedFile } from '@muster/bus/revive';
import { MusterError } from '@muster/protocol/errors';
import { SERVICES } from '@muster/protocol/services';
import type { Process } from '@muster/protocol/supervisor';
import { defineCommand } from '../command.ts';
import { json } from '../options.ts';
import { print, printJson } from '../output/print.ts';
import { style } from '../output/style.ts';
import { table } from '../output/table.ts';
import { inspectProcesses } from '../start/inspect.ts';

const stopped = (name: string): Process => ({
  name,
  pid: null,
  state: 'stopped',
  build: null,
  restarts: 0,
  problem: null,
});

export default defineCommand({
  summary: "List Muster's own processes, and the build that each runs",
  description:
    'A draining host keeps sessions from before an upgrade or a crash, and leaves with the last.\nAfter `muster down` this does not start Muster again.',
  examples: { 'muster services': 'See that all is running' },
  flags: { json },
  async run({ flags }, { home, connect }) {
    const down = existsSync(stoppedFile(home));
    if (!down) await connect();
    const processes = down ? ['supervisor', 'bus', ...SERVICES].map(stopped) : await inspectProcesses(home);
    if (!processes)
      throw new MusterError('unavailable', 'The supervisor does not answer. `muster doctor` says why.');
    if (flags.json) return printJson(processes);
    const rows = processes.map(({ name, state, pid, build, restarts, problem }) =>
      [name, state, pid ?? '-', build ?? '-', restarts, problem ?? ''].map(String),
    );
    print(table([['NAME', 'STATE', 'PID', 'BUILD', 'RESTARTS'].map(style.dim), ...rows]));
  },
});
