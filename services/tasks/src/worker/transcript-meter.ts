/**
 * Most agents print their tokens only at the end, which is too late for a budget and never comes for a task that
 * is stopped. So the count is followed in the transcript, from which nothing but numbers and a model is taken.
 */
import { watch } from 'node:fs';
import { dirname } from 'node:path';
import type { TranscriptFormat } from '@muster/agents/transcripts/format';
import { linesFrom } from '@muster/agents/transcripts/lines';
import { count, type Tally } from '@muster/agents/transcripts/tally';
import type { Usage } from '@muster/protocol/usage';

/** An agent writes its transcript within its first few steps, or never. */
const MAX_SEARCHES = 200;

export class TranscriptMeter {
  conversation?: string;
  private path?: string;
  private searches = 0;
  private offset = 0;
  private tally?: Tally;
  private reading: Promise<unknown> = Promise.resolve();
  private next?: Promise<unknown>;

  constructor(
    private readonly format: TranscriptFormat,
    private readonly home: string,
    private readonly counted: (usage: Usage) => void,
  ) {}

  /** Never fails: the task may do what it likes to its own files. */
  catchUp(): Promise<unknown> {
    this.next ??= this.reading.then(() => {
      this.next = undefined;
      return Promise.allSettled([this.read()]);
    });
    return (this.reading = this.next);
  }

  private async read(): Promise<void> {
    const { format, conversation } = this;
    if (!this.path && conversation && this.searches++ < MAX_SEARCHES) {
      [this.path] = await format.locate(format.folder({ HOME: this.home }), conversation);
      if (this.path)
        watch(dirname(this.path), () => void this.catchUp()).on('error', () => (this.path = undefined));
    }
    if (!this.path) return;
    for await (const { record, end } of linesFrom(this.path, this.offset)) {
      this.tally = format.read(record).reduce(count, this.tally);
      this.offset = end;
    }
    if (this.tally) this.counted(this.tally.usage);
  }
}
