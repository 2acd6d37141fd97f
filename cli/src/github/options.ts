import { Flags } from '../oclif.ts';

export const recipient = Flags.string({
  summary: "The agent's session, if the workspace has several",
  helpValue: 'SESSION',
});
