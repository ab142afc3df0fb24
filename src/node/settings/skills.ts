import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { parseSkill } from '../../agent/skills/parse';
import type { Skill } from '../../agent/types';
import { messageOf, PagehandError } from '../../utils/errors';
import { homePath } from '../../utils/home';

const TEXT_FILE = /\.(md|txt|js|ya?ml|json|csv|tsv|html?|xml)$/i;
const HIDDEN = /(^|\/)(\.|node_modules\/)/;
const LARGEST_FILE = 1_000_000;

function readSkill(folder: string): Skill {
  const files: Record<string, string> = {};
  for (const entry of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    const path = entry.replaceAll(sep, '/');
    if (!TEXT_FILE.test(path) || HIDDEN.test(path)) continue;
    if (statSync(join(folder, path)).size > LARGEST_FILE) throw new Error(`${path} is over the limit of 1 MB.`);
    files[path] = new TextDecoder().decode(readFileSync(join(folder, path)));
  }
  return parseSkill(files);
}

/** The skills in a folder, by default PAGEHAND_HOME/skills, or the one that it is. A malformed one among many is reported and left out. */
export function loadSkills(named?: string, onProblem: (message: string) => void = console.error): Skill[] {
  const folder = named ?? homePath('skills');
  if (named && !statSync(named, { throwIfNoEntry: false })?.isDirectory())
    throw new PagehandError('input', `There is no folder of skills at ${named}. Check the path.`);
  if (existsSync(join(folder, 'SKILL.md'))) return [readSkill(folder)];
  const skills: Skill[] = [];
  for (const name of existsSync(folder) ? readdirSync(folder).sort() : []) {
    const path = join(folder, name);
    if (name.startsWith('.') || !statSync(path, { throwIfNoEntry: false })?.isDirectory()) continue;
    try {
      const skill = readSkill(path);
      if (skills.some((other) => other.name === skill.name)) throw new Error(`Another skill is named ${skill.name}.`);
      skills.push(skill);
    } catch (error) {
      onProblem(`Left out the skill in ${path}: ${messageOf(error)}`);
    }
  }
  return skills;
}
