/** What is wrong with the bot. Reading and writing fail apart, and one's success must not hide the other's failure. */
export class Health {
  readonly #problems = new Map<'reading' | 'writing', string | null>();

  constructor(private readonly changed: (problem: string | null) => void) {}

  get problem(): string | null {
    return this.#problems.get('reading') ?? this.#problems.get('writing') ?? null;
  }

  set(part: 'reading' | 'writing', problem: string | null): void {
    const before = this.problem;
    this.#problems.set(part, problem);
    if (this.problem !== before) this.changed(this.problem);
  }
}
