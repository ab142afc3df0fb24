import type { Protocol } from 'devtools-protocol';
import { quote } from '../../snapshot/format';
import { PagehandError } from '../../utils/errors';
import type { CallGuard } from '../call-guard';
import { CERTIFICATE_ADVICE, describeLogin } from '../navigation-failure';
import type { CdpSession } from './connection';
import { intercept } from './interception';
import type { Prompt } from './page-prompts';
import pagePrompts from './page-prompts.ts?script';

export interface PromptOptions {
  /** Nobody can see the browser, so its prompts are cancelled before they come up. */
  unattended?: boolean | undefined;
  ignoreHttpsErrors?: boolean | undefined;
  /** The answer to HTTP authentication at this origin, if the user has given one. */
  credentialsFor?: ((origin: string) => { username: string; password: string } | undefined) | undefined;
}

const ASKED: Record<Prompt, string> = {
  print: 'to print',
  passkey: 'for a passkey',
  screen: 'to share the screen',
  application: 'to open another application',
};
const WEB = /^(https?|file|about|blob|data|javascript|filesystem|view-source|devtools|chrome[\w-]*|edge):/i;
const TOLD = /^pagehand:(cancelled|open|closed|permission):([a-z-]{1,20})(?::(.*))?$/;
/** The browser tells of a login only for a request that it paused. A document's answer may redirect to an application. */
const DOCUMENTS = [{ resourceType: 'Document' }, { resourceType: 'Document', requestStage: 'Response' }] as const;
const DATA = (['XHR', 'Fetch', 'EventSource'] as const).map((resourceType) => ({ resourceType }));

/** The browser's own prompts, which take all input to a tab while they are up. Each is prevented or reported. */
export class BrowserPrompts {
  private readonly open = new Set<Prompt>();
  private readonly told = new Set<string>();
  private readonly answered = new Set<string>();
  private readonly watched = new WeakSet<CdpSession>();

  constructor(
    private readonly options: PromptOptions,
    private readonly guard: CallGuard,
    private readonly notice: (text: string) => void,
  ) {}

  /** For the session of a tab, or of a frame in it. */
  setUp(session: CdpSession): void {
    const { unattended = false, ignoreHttpsErrors } = this.options;
    if (!this.watched.has(session)) this.watch(session);
    const source = `${pagePrompts}.watchPrompts(${unattended})`;
    void session.tell('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true });
    // Unlike Runtime, this domain gives only text, and so runs none of the page's code.
    void session.tell('Console.enable');
    if (ignoreHttpsErrors) void session.tell('Security.setIgnoreCertificateErrors', { ignore: true });
    this.intercept(session);
  }

  /** A paused request comes to us with its whole body, so those of a page that was given files are let be. */
  expectUpload(session: CdpSession): void {
    this.intercept(session, true);
    const stop = session.on('Page.frameNavigated', ({ frame }) => {
      if (frame.parentId) return;
      stop();
      this.intercept(session);
    });
  }

  throwIfOpen(): void {
    const [prompt] = this.open;
    if (prompt)
      throw new PagehandError(
        'refused',
        `the browser takes no input while it asks the user ${ASKED[prompt]}. Ask them to answer, or reload.`,
      );
  }

  /** The page is being left, and its prompts close with it. */
  clear(): void {
    if (this.open.has('print')) this.guard.unblock();
    this.open.clear();
  }

  private intercept(session: CdpSession, documentsOnly = false): void {
    const { unattended, credentialsFor } = this.options;
    if (!unattended && !credentialsFor) return;
    const others = documentsOnly ? [] : credentialsFor ? [{ urlPattern: '*' }] : DATA;
    void intercept(session, this, {
      patterns: [...DOCUMENTS, ...others],
      onRequest: (paused) => (unattended ? this.stopRedirectToApplication(session, paused) : undefined),
      onAuth: (event) => this.onAuth(event),
    });
  }

  private watch(session: CdpSession): void {
    this.watched.add(session);
    session.on('Console.messageAdded', ({ message: { text } }) => {
      const [, state, what = '', url] = TOLD.exec(text) ?? [];
      if (state === 'permission')
        this.once(`The page asks for the ${what} permission. The user can give it with --grant ${what}.`);
      else if (state && Object.hasOwn(ASKED, what)) this.onPrompt(state, what as Prompt, url);
    });
    session.on('Page.frameNavigated', ({ frame }) => frame.parentId || this.clear());
    session.on('Page.frameStartedNavigating', ({ url }) => {
      if (WEB.test(url) || !url) return;
      const advice = 'If the browser asks the user about that, this tab takes no input until they answer';
      this.notice(`The page asked ${ASKED.application} (${quote(url)}). ${advice}.`);
    });
    session.on('Network.responseReceived', ({ type, response: { status, headers, url } }) => {
      const challenges = Object.keys(headers).some((name) => name.toLowerCase() === 'www-authenticate');
      if (type === 'Document' && status === 401 && challenges) this.notice(this.describeLogin(new URL(url).origin));
    });
    session.on('Network.loadingFailed', ({ errorText }) => {
      if (errorText.includes('ERR_CERT_')) this.notice(`A site's certificate is not trusted. ${CERTIFICATE_ADVICE}.`);
    });
  }

  private onPrompt(state: string, prompt: Prompt, url: string | undefined): void {
    const asked = `The page asked ${ASKED[prompt]}${url ? ` (${quote(url)})` : ''}`;
    if (state === 'cancelled') {
      this.notice(`${asked}. That was cancelled, as this browser has no window.`);
    } else if (state === 'open') {
      const text = `${asked}, and only the user can answer the browser's prompt.`;
      this.open.add(prompt);
      // Printing stops the page's script too.
      if (prompt === 'print') this.guard.block(new PagehandError('timeout', text));
      else this.notice(text);
    } else if (this.open.delete(prompt) && prompt === 'print') this.guard.unblock();
  }

  private onAuth({
    requestId,
    resourceType,
    authChallenge: { origin, source },
  }: Protocol.Fetch.AuthRequiredEvent): Protocol.Fetch.AuthChallengeResponse {
    const credentials = source === 'Proxy' ? undefined : this.options.credentialsFor?.(origin);
    // A second challenge means that the answer was wrong.
    if (credentials && !this.answered.delete(requestId)) {
      this.answered.add(requestId);
      return { response: 'ProvideCredentials', ...credentials };
    }
    if (source === 'Proxy') this.once('The proxy asks for a user name and password (HTTP 407).');
    else if (resourceType !== 'Document') this.once(this.describeLogin(origin));
    return { response: this.options.unattended ? 'CancelAuth' : 'Default' };
  }

  private describeLogin(origin: string): string {
    return this.options.credentialsFor?.(origin)
      ? `${origin} did not take the user name and password of --http-auth (HTTP 401). Tell the user.`
      : describeLogin(origin);
  }

  private stopRedirectToApplication(
    session: CdpSession,
    paused: Protocol.Fetch.RequestPausedEvent,
  ): Promise<void> | undefined {
    const { requestId, responseStatusCode: status = 0, responseHeaders = [] } = paused;
    const to = responseHeaders.find(({ name }) => name.toLowerCase() === 'location')?.value ?? '';
    if (paused.resourceType !== 'Document' || status < 300 || status > 399 || !URL.canParse(to) || WEB.test(to))
      return undefined;
    // The rest of such an address is often a login's token.
    this.onPrompt('cancelled', 'application', new URL(to).protocol);
    return session.tell('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  }

  private once(text: string): void {
    if (!this.told.has(text)) this.notice(text);
    this.told.add(text);
  }
}
