/** Runs the agent in the sandbox, and turns what it prints into steps, tokens and an answer. */
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { lineReader, MAX_ANSWER } from '@muster/agents/headless/events';
import { FORMATS } from '@muster/agents/transcripts/formats';
import type { Tokens } from '@muster/protocol/usage';
import type { Launch, Verdict } from '../job.ts';
import type { Places } from '../places.ts';
import { oneLine, type Reporter } from './reporter.ts';
import type { Sandbox } from './sandbox.ts';
import { TranscriptMeter } from './transcript-meter.ts';

/** A longer line holds a tool's output. It is cut, and then says nothing. */
const MAX_LINE = 8 << 20;
const LAST_READ_MS = 2000;

function eachLine(stream: Readable, take: (line: string) => void): void {
  let rest = '';
  stream.setEncoding('utf8').on('data', (text: string) => {
    for (const [index, part] of text.split('\n').entries()) {
      if (index > 0) take(rest);
      if (index > 0) rest = '';
      if (rest.length < MAX_LINE) rest += part;
    }
  });
  stream.on('end', () => rest && take(rest));
}

export async function createHome({ files }: Launch, places: Places): Promise<void> {
  for (const folder of [places.home, places.tmp]) await mkdir(folder, { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(places.home, path)), { recursive: true });
    await writeFile(join(places.home, path), text, { mode: 0o600 });
  }
}

interface Run {
  launch: Launch;
  places: Places;
  sandbox: Sandbox;
  reporter: Reporter;
  /** Its reason is a `Verdict`. */
  stopped: AbortSignal;
  counted(): void;
}

export async function runAgent(run: Run): Promise<Verdict & { answer: string | null }> {
  const { launch, places, sandbox, reporter, stopped } = run;
  const take = ({ tokens, model }: { tokens?: Tokens; model?: string | null }): void => {
    if (model) reporter.report.model = oneLine(model).slice(0, 100);
    if (!tokens) return;
    reporter.count(tokens);
    run.counted();
  };
  const meter = launch.transcript && new TranscriptMeter(FORMATS[launch.transcript], places.home, take);

  const writable = launch.readOnly ? [places.scratch] : [places.scratch, places.tree];
  const env = { ...launch.env, HOME: places.home };
  const { child, ended, kill } = await sandbox.start(launch.command, env, { writable, hosts: launch.hosts });
  if (stopped.aborted) kill();
  stopped.addEventListener('abort', kill);
  child.stdin.end(launch.prompt);

  const read = lineReader(launch.events);
  let [said, failure] = ['', ''];
  eachLine(child.stdout, (line) => {
    const news = read(line);
    for (const { kind, text } of news.steps ?? [])
      reporter.step(kind, text.slice(0, 2000).replaceAll(`${places.tree}/`, ''));
    [said, failure] = [news.answer ?? said, news.failure ?? failure];
    take(news);
    if (meter) meter.conversation ??= news.conversation;
    void meter?.catchUp();
  });

  const { code, complaint } = await ended;
  const verdict = stopped.aborted && code !== 0 ? (stopped.reason as Verdict) : undefined;
  await Promise.race([meter?.catchUp(), sleep(LAST_READ_MS)]);
  const cut = said.length > MAX_ANSWER ? '\n[The rest of the answer was cut.]' : '';
  const answer = said.slice(0, MAX_ANSWER).trim() + cut || null;
  if (verdict) return { ...verdict, answer };
  if (code === 0 && !failure) return { state: 'done', error: null, answer };
  const last = stripVTControlCharacters(complaint).split('\n').slice(-3).join(' ');
  const error =
    failure || `The agent ${code === null ? 'was killed' : `exited with ${code}`}${last ? `: ${last}` : '.'}`;
  return { state: 'failed', error: oneLine(error), answer };
}
