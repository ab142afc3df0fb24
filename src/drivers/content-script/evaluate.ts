// The Web Store allows code from outside the package only through the Debugger and User Scripts APIs.
import { parse } from 'acorn';
import { messageOf, PagehandError } from '../../utils/errors';

function userScriptsAllowed(): boolean {
  try {
    // It is undefined, or throws at once, while the user's switch is off.
    void chrome.userScripts.getScripts();
    return true;
  } catch {
    return false;
  }
}

/** Chrome keeps quiet about a user script's errors, so the script catches its own, which takes a `return` of its value. */
function wrap(code: string): string {
  let last: ReturnType<typeof parse>['body'][number] | undefined;
  try {
    last = parse(code, { ecmaVersion: 'latest', allowAwaitOutsideFunction: true }).body.findLast(
      ({ type }) => type !== 'EmptyStatement',
    );
  } catch (error) {
    throw new PagehandError('refused', `SyntaxError: ${messageOf(error)}`);
  }
  const body =
    last?.type === 'ExpressionStatement' ? `${code.slice(0, last.start)};return ${code.slice(last.start)}` : code;
  return `(async () => {${body}\n})().then((value) => ({ json: JSON.stringify(value) })).catch((error) => ({ thrown: String(error) }))`;
}

/** Runs `code` among the page's own scripts, and gives its last expression's value. */
export async function runUserScript(tabId: number, documentId: string, code: string): Promise<unknown> {
  if (!userScriptsAllowed()) {
    throw new PagehandError(
      'unsupported',
      'Without the debugger, Chrome runs a script only if the user turns on "Allow User Scripts" in the extension\'s details, at chrome://extensions.',
    );
  }
  const [ran] = await chrome.userScripts.execute({
    target: { tabId, documentIds: [documentId] },
    world: 'MAIN',
    injectImmediately: true,
    js: [{ code: wrap(code) }],
  });
  const { json, thrown } = (ran?.result ?? { thrown: ran?.error ?? 'The page did not run it.' }) as {
    json?: string;
    thrown?: string;
  };
  if (thrown !== undefined) throw new PagehandError('refused', thrown);
  return json && JSON.parse(json);
}
