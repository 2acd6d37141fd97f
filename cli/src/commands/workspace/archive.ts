import { defineCommand } from '../../command.ts';
import { note } from '../../output/print.ts';
import { reference, workspace } from '../../workspaces/options.ts';

export default defineCommand({
  summary: 'Put a workspace away. Its folder, its notes and its sessions stay',
  examples: { 'muster workspace archive login': 'Take it off the list' },
  args: { workspace },
  async run({ args }, { connect }) {
    const request = { workspace: reference(args.workspace), archived: true };
    const { name } = await (await connect()).call('workspaces.archive', request, { repeatable: true });
    note(`Archived ${name}. \`muster workspace reopen\` brings it back.`);
  },
});
