import { parse } from 'yaml';
import { Sites } from '../../policy/sites';
import { messageOf, PagehandError } from '../../utils/errors';
import type { Skill } from '../types';

const FRONT_MATTER = /^\s*---[ \t]*\r?\n([\s\S]*?)\r?\n---[ \t]*(?:\r?\n|$)/;

/**
 * Makes a skill from the text of its folder's files, by relative path. `metadata.sites` in SKILL.md ties it to sites.
 * Throws, with the code `input`, when SKILL.md is missing or malformed, or names something that is no site.
 */
export function parseSkill(folder: Record<string, string>): Skill {
  const main = Object.keys(folder).find((path) => path.toLowerCase() === 'skill.md');
  if (!main) throw new PagehandError('input', 'A skill needs a SKILL.md at the top of its folder.');
  const { [main]: text = '', ...files } = folder;
  const [header = '', yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  let fields: { name?: unknown; description?: unknown; sites?: unknown; metadata?: { sites?: unknown } };
  try {
    fields = parse(yaml) ?? {};
  } catch (error) {
    throw new PagehandError(
      'input',
      `The front matter of SKILL.md is not valid YAML: ${messageOf(error).split('\n')[0]}`,
    );
  }
  const { name, description } = fields;
  if (typeof name !== 'string' || typeof description !== 'string' || !name.trim() || !description.trim()) {
    throw new PagehandError('input', 'SKILL.md must start with a name and a description between two --- lines.');
  }
  const sites = String(fields.metadata?.sites ?? fields.sites ?? '')
    .split(/[\s,]+/)
    .filter(Boolean);
  return {
    name: name.trim(),
    description: description.trim(),
    instructions: text.slice(header.length).replaceAll('\r\n', '\n').trim(),
    ...(sites.length && { sites: [...new Sites(sites).written] }),
    files,
  };
}
