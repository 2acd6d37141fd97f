/** A review as lines of text. */
import { FOLDS, testNotes } from '@muster/face/review';
import { count } from '@muster/face/wording';
import type { Badge, Review, ReviewFile, Risk } from '@muster/protocol/review';
import { revealed } from '@muster/protocol/text';
import { style } from '../output/style.ts';
import { table } from '../output/table.ts';
import { diffSize, patchLines } from '../workspaces/wording.ts';

/** The most rows of risks and of folded files, which a sweeping change has by the hundred. */
const MOST_ROWS = 30;

const MARKS: Partial<Record<ReviewFile['kind'], string>> = {
  added: 'A',
  deleted: 'D',
  renamed: 'R',
  conflicted: 'U',
};

export function badgeLabel({ pass, state }: Badge): string {
  return state === 'current' ? style.green(`${pass} ✓`) : style.yellow(`${pass} stale`);
}

const indent = (line: string): string => line && `  ${line}`;

export const section = (title: string, lines: string[]): string[] =>
  lines.length === 0 ? [] : ['', style.bold(title), ...lines.map(indent)];

const more = (left: number): string[] => (left > 0 ? [style.dim(`and ${left} more`)] : []);

function riskRow({ kind, what, path, line }: Risk): string[] {
  const place = revealed(path) + (line ? `:${line.number}` : '');
  return [style.yellow(kind), what, place, style.dim(revealed(line?.text ?? ''))];
}

function fileRow(file: ReviewFile, folder = ''): string[] {
  const name = file.path.startsWith(`${folder}/`) ? file.path.slice(folder.length + 1) : file.path;
  const label = (file.testOf ? '↳ ' : '') + (file.from ? `${file.from} → ${name}` : name);
  return [
    `${MARKS[file.kind] ?? 'M'} ${revealed(label)}`,
    file.binary ? '' : diffSize({ ...file, files: 1 }),
  ];
}

function heading({ branch, base, size, commitCount, uncommitted, badges }: Review): string[] {
  const facts = [count(commitCount, 'commit'), `${count(size.files, 'file')} ${diffSize(size)}`.trim()];
  if (uncommitted > 0) facts.push(style.yellow(`${uncommitted} uncommitted`));
  const title =
    style.bold(revealed(branch ?? 'detached HEAD')) + (base && base !== branch ? ` → ${revealed(base)}` : '');
  return [
    `${title}  ${facts.join(', ')}`,
    ...(badges.length > 0 ? [badges.map(badgeLabel).join('   ')] : []),
  ];
}

export function reviewLines(review: Review, width: number): string[] {
  const { descriptions, commits, commitCount, risks, groups, folded } = review;
  const fit = (rows: string[][]): string[] => table(rows, width - 4);
  const files = groups.flatMap(({ folder, files: own }) => [
    style.cyan(`${revealed(folder)}/`),
    ...fit(own.map((file) => fileRow(file, folder))).map(indent),
  ]);
  const patches = groups
    .flatMap((group) => group.files)
    .flatMap(({ path, hunks }) => (hunks ? ['', style.bold(revealed(path)), ...patchLines(hunks)] : []));
  return [
    ...heading(review),
    ...descriptions.flatMap(({ source, text }) =>
      section(`From the ${source}`, text.split(/\r?\n/).map(revealed)),
    ),
    ...section('Commits', [
      ...fit(commits.map(({ oid, subject }) => [style.dim(oid.slice(0, 7)), revealed(subject)])),
      ...more(commitCount - commits.length),
    ]),
    ...section('Look first', [
      ...fit(risks.slice(0, MOST_ROWS).map(riskRow)),
      ...more(risks.length - MOST_ROWS),
    ]),
    ...section(
      'Tests',
      testNotes(review.tests).map((line) => (review.tests.testLines === 0 ? style.yellow(line) : line)),
    ),
    ...section('Files', files),
    ...section('Folded', [
      ...fit(
        folded
          .slice(0, MOST_ROWS)
          .map((file) => [...fileRow(file), style.dim(file.fold ? FOLDS[file.fold] : '')]),
      ),
      ...more(folded.length - MOST_ROWS),
    ]),
    ...patches,
    ...(review.truncated
      ? ['', 'The diff passed 8 MB, so the later files were judged by their paths alone.']
      : []),
  ];
}
