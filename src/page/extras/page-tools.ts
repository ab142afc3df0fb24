import { messageOf } from '../../utils/errors';
import type { PageContext } from '../api';
import { modelContextOf } from '../page-tools';

export function pageToolMethods({ win }: PageContext) {
  return {
    /** The browser gives a result as text, and none if the tool left the page. */
    async callPageTool(
      name: string,
      origin: string,
      input: object,
    ): Promise<{ result?: string | null; error?: string }> {
      const context = modelContextOf(win);
      const tool = (await context?.getTools())?.find((each) => each.name === name && each.origin === origin);
      if (!context || !tool) return { error: 'The page has withdrawn it.' };
      return context.executeTool(tool, input).then(
        (result) => ({ result }),
        (error) => ({ error: messageOf(error) }),
      );
    },
  };
}
