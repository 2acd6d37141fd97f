import { watch } from 'node:fs';
import { SERVICES } from '@muster/protocol/services';
import { printable } from '@muster/protocol/text';
import type { LogLine } from '@muster/store/log';
import { defineCommand } from '../command.ts';
import { LogReader } from '../log-reader.ts';
import { Args, Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { print, toJson } from '../output/print.ts';
import { style } from '../output/style.ts';

const NAMES = ['supervisor', 'bus', ...SERVICES];
const TONES = { info: style.dim, warn: style.yellow, error: style.red };

function format({ time, level, service, message, pid: _pid, ...facts }: LogLine): string {
  const pairs = Object.entries(facts).flatMap(([name, value]) =>
    value === null ? [] : `${name}=${toJson(value)}`,
  );
  const text = printable([service.padEnd(10), message, ...pairs].join(' '));
  return `${style.dim(time)} ${TONES[level](level.padEnd(5))} ${text}`;
}

export default defineCommand({
  summary: "Print the services' logs",
  examples: { 'muster logs': 'The latest lines of all', 'muster logs status --follow': 'Keep printing one' },
  args: { service: Args.string({ description: 'One service; all by default', options: NAMES }) },
  flags: {
    lines: Flags.integer({ char: 'n', summary: 'How many of the latest lines', default: 100, min: 1 }),
    follow: Flags.boolean({ char: 'f', summary: 'Keep printing new lines' }),
    json,
  },
  async run({ args, flags }, { home }) {
    const reader = new LogReader(home, args.service ? [args.service] : NAMES);
    const show = (lines: LogLine[]): void =>
      print(lines.map((line) => (flags.json ? toJson(line) : format(line))));
    show(reader.next().slice(-flags.lines));
    if (!flags.follow) return;
    home.create();
    await new Promise((_, reject) => watch(home.path('logs'), () => show(reader.next())).on('error', reject));
  },
});
