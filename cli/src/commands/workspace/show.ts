import { count } from '@muster/face/wording';
import { printable, printableLines } from '@muster/protocol/text';
import { defineCommand } from '../../command.ts';
import { json } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';
import { shortPath, stateLabel } from '../../output/session.ts';
import { style } from '../../output/style.ts';
import { table } from '../../output/table.ts';
import { badgeLabel } from '../../review/lines.ts';
import { findWorkspace, workspace } from '../../workspaces/options.ts';
import { diffSize, noteRow, phaseLabel } from '../../workspaces/wording.ts';

export default defineCommand({
  summary: 'Show all that is known of a workspace',
  examples: {
    'muster workspace show': 'The one you are in',
    'cd "$(muster workspace show login --json | jq -r .cwd)"': 'Go to one',
  },
  args: { workspace },
  flags: { json },
  async run({ args, flags }, { connect }) {
    const bus = await connect();
    const found = await findWorkspace(bus, args.workspace, true);
    if (flags.json) return printJson(found);
    const { branch, base, diff, commits, uncommitted, ports } = found;
    const sessions = (await bus.call('sessions.list', {})).filter(({ id }) => found.sessions.includes(id));
    const changes = `${diffSize(diff)} in ${count(diff.files, 'file')}, ${count(commits, 'commit')}, ${uncommitted} uncommitted`;
    const fields: Record<string, (string | null | false)[]> = {
      Project: [printable(found.project.name)],
      Folder: [shortPath(found.cwd)],
      Branch: [branch && printable(base && base !== branch ? `${branch}, from ${base}` : branch)],
      Changes: [diff.files > 0 && changes],
      Reviews: [found.badges.map(badgeLabel).join('  ')],
      Ports: [ports && `${ports.first} to ${ports.last}`],
      Sessions: sessions.map((session) => `${printable(session.name)} (${stateLabel(session)})`),
      Purpose: printableLines(found.purpose).split('\n'),
      Summary: [printable(found.summary ?? '')],
      Next: [printable(found.next ?? '')],
      Blocker: [printable(found.blocker ?? '')],
      Notes: table(found.notes.map(noteRow)),
    };
    const rows = Object.entries(fields).flatMap(([label, lines]) =>
      lines.filter(Boolean).map((line, index) => [index === 0 ? style.dim(label) : '', String(line)]),
    );
    print([`${style.bold(printable(found.name))}  ${phaseLabel(found)}`, ...table(rows)]);
  },
});
