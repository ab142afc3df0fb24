// Writes docs/tools.md from the built tool definitions. With --check, only says whether it is up to date.
import { readFileSync, writeFileSync } from 'node:fs';
import { commands, tools } from '../dist/node/catalogue.js';

const PATH = 'docs/tools.md';

const code = (text) => `\`${text}\``;
const prose = (text = '') => text.replace(/[<*]/g, '\\$&');
const table = (head, rows) =>
  [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
const usageOf = ({ name, usage }) => code(['pagehand', name, ...usage].join(' '));

function typeOf({ type, enum: choices, items }) {
  if (choices) return choices.map(code).join(', ');
  return items ? `list of ${items.type}s` : type;
}

function argumentsOf({ properties = {}, required = [] }, prefix = '') {
  return Object.entries(properties).flatMap(([name, property]) => [
    [code(prefix + name), typeOf(property), required.includes(name) ? 'yes' : '', prose(property.description)],
    ...argumentsOf(property.items ?? {}, `${name}[].`),
  ]);
}

function section({ name, description, inputSchema, readOnly, optIn }) {
  const [own, ...verbs] = commands.filter(({ tool }) => tool === name);
  const facts = [
    `Command: ${usageOf(own)}.`,
    readOnly && 'Read-only.',
    optIn &&
      (optIn === 'dev' ? `Needs ${code('--enable dev')}, except as a command.` : `Needs ${code(`--enable ${name}`)}.`),
  ];
  const verbRows = verbs.map((verb) => [code(verb.verb), verb.summary, usageOf(verb)]);
  return [
    `## ${name}`,
    prose(description),
    facts.filter(Boolean).join(' '),
    table(['Argument', 'Type', 'Required', 'Note'], argumentsOf(inputSchema)),
    ...(verbs.length ? [table(['`do`', 'What it does', 'Command'], verbRows)] : []),
  ];
}

const text = `${[
  '# Tools',
  '<!-- Written by `npm run docs` from the definitions in src/tools/. Do not edit. -->',
  `The same tools serve [MCP](mcp.md), the [command line](cli.md), the [agent](agent.md) and the library's \`call\`. Each
description is what a model is told. An optional argument also accepts \`null\`. On the command line, an argument that has no
place in the command is a flag: \`maxTokens\` is \`--max-tokens\`.`,
  ...tools.flatMap(section),
].join('\n\n')}\n`;

if (!process.argv.includes('--check')) writeFileSync(PATH, text);
else if (readFileSync(PATH, 'utf8') !== text) {
  console.error(`${PATH} no longer matches the tool definitions. Run: npm run docs`);
  process.exitCode = 1;
}
