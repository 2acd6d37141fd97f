/** Stands where an agent would in `muster demo`: it plays a recording's output and hooks, and waits at dialogs. */
import { spawnSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDialog } from '@muster/protocol/states';
import { readCast } from '@muster/verdict/cast';

/** Start-up and typing go by this much faster, so that the board fills at once. */
const START_SPEED = 10;

/** Enter, also as the kitty keyboard protocol sends it, or an option's number. Any answer plays the same on. */
const ANSWER = /\r|\x1b\[13(;\d+)?u|^[1-9]$/;
const CTRL_C = /\x03|\x1b\[99;5u/;

const keys = new EventEmitter();

async function play(name: string): Promise<void> {
  const { header, events } = await readCast(join(import.meta.dirname, 'demo', `${name}.cast.gz`));
  const hook = [join(import.meta.dirname, 'hooks', 'post.sh'), String(header.agent)];
  let [clock, label] = [0, 'idle'];
  for (const [time, kind, text] of events) {
    if (kind === 'i' && isDialog(label)) await once(keys, 'answer');
    else await sleep(((time - clock) * 1000) / (label === 'idle' ? START_SPEED : 1));
    clock = time;
    if (kind === 'o') process.stdout.write(text);
    if (kind === 'h') spawnSync('/bin/sh', hook, { input: text });
    if (kind === 'm') label = text;
  }
}

// Reading also keeps the last screen up once the recording is over.
process.stdin.setRawMode(true).on('data', (data: Buffer) => {
  if (CTRL_C.test(data.toString())) process.exit(0);
  if (ANSWER.test(data.toString())) keys.emit('answer');
});
void play(process.env.MUSTER_DEMO_RECORDING ?? process.argv[2] ?? '');
