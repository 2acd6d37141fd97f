import type { Repository } from './repository.ts';
import { readStatus, type Status } from './status.ts';

/** Past either limit an answer is given, but not kept. */
const MAX_ANSWERS = 32;
const MAX_ANSWER_LENGTH = 256 << 10;

/** What is known of a checkout from one change to the next. Callers who ask at once share one run of git. */
export class Known {
  private readonly answers = new Map<string, Promise<unknown>>();

  constructor(readonly repository: Repository) {}

  get status(): Promise<Status> {
    return this.recall('status', () => readStatus(this.repository.root));
  }

  recall<T>(question: string, read: () => Promise<T>, lengthOf?: (answer: T) => number): Promise<T> {
    const kept = this.answers.get(question) as Promise<T> | undefined;
    if (kept) return kept;
    const answer = read();
    if (this.answers.size < MAX_ANSWERS) this.answers.set(question, answer);
    const forget = (): boolean => this.answers.delete(question);
    void answer.then((value) => (lengthOf?.(value) ?? 0) > MAX_ANSWER_LENGTH && forget(), forget);
    return answer;
  }
}
