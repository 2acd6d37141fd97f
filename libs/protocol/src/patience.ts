/** Options for a call that only reads, and can be slow: a first status of a very large tree takes this long. */
export const READ = { timeoutMs: 120_000, repeatable: true };
