/** What each changed file is, and the order in which to read them. */
import { posix } from 'node:path';
import type { FileDiff } from '@muster/protocol/git';
import type { Fold, Review, ReviewFile } from '@muster/protocol/review';
import { groupBy } from '@muster/system/group-by';
import { onlyWhitespace } from './patch.ts';

const LOCKFILE =
  /(^|\/)([^/]+\.lockb?|[^/]+[-.]lock\.(json|ya?ml|hcl)|npm-shrinkwrap\.json|go\.sum|Package\.resolved|gradle\.lockfile)$/i;
const GENERATED_PATH =
  /(^|\/)(__generated__|generated|__snapshots__|vendor|node_modules|dist)\/|\.(min\.(js|css)|(js|css)\.map|snap|pb\.(go|cc|h|swift)|g\.dart|generated\.\w+)$|_pb2\.py$/i;
/** A comment among the first lines of the file, as generators write it. */
const GENERATED_MARK =
  /^@@ -\S+ \+1[, ].*\n(.*\n){0,4}[+ ]\s*(\/\/|#|\/?\*|<!--|--).{0,80}(@generated|generated.{0,80}do not edit)/i;
/** Where indentation is syntax. */
const INDENTED = /(\.(py|ya?ml|hs|nim|coffee|pug|sass|mk)|(^|\/)Makefile)$/i;

const CODE =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kts?|swift|c|cc|cpp|h|hpp|m|mm|cs|php|scala|exs?|erl|clj|dart|lua|sh|bash|zsh|sql|vue|svelte|zig|hs|ml)$/i;
const TEST_FOLDER = /(^|\/)(tests?|__tests__|specs?|e2e)\//i;
const TEST_AFFIX = /^test_|[._-](test|spec)$|(?<=[a-z])(Tests?|Spec)$/;

const stemOf = (path: string): string => posix.parse(path).name;

function roleOf(path: string): ReviewFile['role'] {
  if (!CODE.test(path)) return 'other';
  return TEST_FOLDER.test(path) || TEST_AFFIX.test(stemOf(path)) ? 'test' : 'code';
}

function foldOf({ path, kind, added, removed, binary }: FileDiff, hunks: string): Fold | null {
  if (LOCKFILE.test(path)) return 'lockfile';
  if (binary) return 'binary';
  if (kind === 'renamed' && added + removed === 0) return 'renamed';
  if (GENERATED_PATH.test(path) || GENERATED_MARK.test(hunks.slice(0, 2000))) return 'generated';
  return kind === 'modified' && !INDENTED.test(path) && onlyWhitespace(hunks) ? 'whitespace' : null;
}

export function classify(diffs: FileDiff[], hunksOf: (file: FileDiff) => string | null): ReviewFile[] {
  const files = diffs.map((diff) => {
    const hunks = hunksOf(diff);
    return { ...diff, role: roleOf(diff.path), fold: foldOf(diff, hunks ?? ''), hunks };
  });
  const code = files.filter(({ role, fold }) => role === 'code' && !fold);
  const byName = groupBy(code, ({ path }) => stemOf(path).toLowerCase());
  const byPlace = groupBy(code, ({ path }) => posix.join(posix.dirname(path), stemOf(path).toLowerCase()));
  const subjectOf = (test: string): string | null => {
    const name = stemOf(test).replace(TEST_AFFIX, '').toLowerCase();
    const [only, another] = byPlace.get(posix.join(posix.dirname(test), name)) ?? byName.get(name) ?? [];
    return only && !another ? only.path : null;
  };
  return files.map((file) => ({
    ...file,
    testOf: file.role === 'test' && !file.fold ? subjectOf(file.path) : null,
  }));
}

export function arrange(files: ReviewFile[]): Pick<Review, 'groups' | 'folded' | 'tests'> {
  const read = files.filter(({ fold }) => !fold);
  const tests = groupBy(read, ({ testOf }) => testOf ?? '');
  const folders = groupBy(tests.get('') ?? [], ({ path }) => posix.dirname(path));
  const lines = (wanted: ReviewFile['role']): number =>
    read.reduce((sum, { role, added, removed }) => sum + (role === wanted ? added + removed : 0), 0);
  const untested = read.filter(
    ({ role, kind, path }) => role === 'code' && kind !== 'deleted' && !tests.has(path),
  );
  return {
    groups: [...folders]
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([folder, own]) => ({
        folder,
        files: own.flatMap((file) => [file, ...(tests.get(file.path) ?? [])]),
      })),
    folded: files.filter(({ fold }) => fold),
    tests: { codeLines: lines('code'), testLines: lines('test'), untested: untested.map(({ path }) => path) },
  };
}
