import { withoutMaskedPassword } from '../policy/passwords';
import { quote } from '../snapshot/format';
import { PagehandError } from '../utils/errors';

const LOCAL = /^(localhost|[^/:]+\.localhost|\d+\.\d+\.\d+\.\d+|\[[\da-f:]+\])(:\d+)?([/?#]|$)|^[\w-]+:\d+([/?#]|$)/i;

/** The full address for one as people type it: without a scheme, or as a path on the current site. */
export function completeAddress(typed: string, current?: string): string {
  const text = withoutMaskedPassword(typed.trim()).replace(/^[<"']|[>"']$/g, '');
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(text);
  const relative = /^(\.{0,2}\/|[?#])/.test(text);
  const address = hasScheme || relative ? text : `${LOCAL.test(text) ? 'http' : 'https'}://${text}`;
  const base = relative && /^(https?|file):/.test(current ?? '') ? current : undefined;
  const plausible = hasScheme || relative || LOCAL.test(text) || /^[^\s/]+\.[^\s/]/.test(text);
  if (plausible && URL.canParse(address, base)) return new URL(address, base).href;
  throw new PagehandError(
    'input',
    `${quote(typed)} is not an address. Give one such as example.com/page, or back, forward or reload.`,
  );
}
