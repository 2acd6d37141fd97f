/** Every source of commands, in the order of the palette. Views and kinds of column get theirs by themselves. */
import { placeAt } from '../state/roster.ts';
import { useRoute } from '../state/route.ts';
import { viewCommands } from '../views/commands.ts';
import { agentCommands } from './agents.ts';
import { columnCommands, pageCommands, sessionCommands } from './built-in.ts';
import type { Command, Commands } from './command.ts';

const SOURCES: Commands[] = [sessionCommands, columnCommands, pageCommands, agentCommands, viewCommands];

export function commandsNow(query = ''): Command[] {
  const context = { place: placeAt(useRoute.getState()), query };
  return SOURCES.flatMap((source) => source(context)).flatMap((command) => command || []);
}
