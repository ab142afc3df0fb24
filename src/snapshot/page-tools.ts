import { escapeText, shorten, squeeze } from './format';

/** A tool that a page offers through WebMCP. All of it is page text. */
export interface PageTool {
  name: string;
  description: string;
  origin: string;
  inputSchema?: { properties?: object; required?: string[] } | undefined;
}

const MOST_SHOWN = 12;

/** The lines that name them in a snapshot. */
export function pageToolLines(tools: PageTool[], mask: (text: string) => string): string[] {
  const lines = tools.slice(0, MOST_SHOWN).map(({ name, description, inputSchema }) => {
    const text = mask(`${name}(${Object.keys(inputSchema?.properties ?? {}).join(', ')}): ${description}`);
    return `page_tool ${escapeText(shorten(squeeze(text), 160))}`;
  });
  return tools.length > MOST_SHOWN ? [...lines, `page_tool with no name lists all ${tools.length}.`] : lines;
}
