/** The one fact that a reader is asked to find, three quarters of the way down. */
export const README_FACT = 'The archive keeps cold backups for 437 days before it deletes them.';

const PARTS = ['scheduler', 'importer', 'gateway', 'indexer', 'mailer', 'archive', 'dashboard'];
const TOPICS = ['Timeouts', 'Permissions', 'Logging', 'Upgrades', 'Limits', 'Monitoring', 'Recovery', 'Caching'];

function section(n: number) {
  const part = PARTS[n % PARTS.length];
  const next = PARTS[(n + 3) % PARTS.length];
  const topic = TOPICS[n % TOPICS.length];
  const key = `${part}.${topic.toLowerCase()}_${n}`;
  return `## ${n}. ${topic} in the ${part}

The ${part} reads \`${key}\` when it starts and again on every reload. A larger value lets it take on more work
at once, at the price of memory; a smaller one makes it hand work to the ${next} sooner. See
[the notes on the ${next}](docs/${next}.md) before you change it on a busy server.

- Check the ${part}'s queue after ${(n % 9) + 2} minutes.
- Restart the ${next} only when its queue is empty.

| Setting | Default | Largest |
| --- | --- | --- |
| \`${key}\` | ${10 + n} | ${1000 + n * 7} |
| \`${key}_retries\` | ${n % 5} | ${20 + (n % 11)} |

\`\`\`sh
tracker config set ${key} ${10 + n}
\`\`\`
`;
}

/** About 84 KB of Markdown with headings, links, lists, tables and code. */
export function longReadme() {
  const sections = Array.from({ length: 134 }, (_, index) => section(index + 1));
  sections[100] += `\n${README_FACT}\n`;
  return `# Tracker operations guide\n\n${sections.join('\n')}`;
}
