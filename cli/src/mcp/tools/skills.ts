import * as z from 'zod';
import { allSkills, findSkill, searchSkills } from '../../skills.ts';
import { defineTool } from '../tool.ts';

export const skillTools = {
  skills: defineTool({
    description:
      "Muster's short pages on delegating, second opinions, workspaces, missions and alerts. Lists, searches or gives one.",
    input: { name: z.string().optional().describe('The page to read'), query: z.string().optional() },
    readOnly: true,
    async run({ name, query }) {
      if (name) return findSkill(name).text;
      const found = query ? searchSkills(allSkills(), query) : [];
      return (found.length > 0 ? found : allSkills())
        .map((skill) => `${skill.name}: ${skill.description}`)
        .join('\n');
    },
  }),
};
