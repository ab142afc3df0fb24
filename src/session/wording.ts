// The English of a reply.
import { fenceDialog } from '../drivers/dialogs';
import type { BrowserEvent } from '../drivers/types';
import { attribute, escapeText, fence, quote, shorten, squeeze } from '../snapshot/format';
import type { Evidence, Facts, Failure, Outcome, PageText, PendingWork } from './reply';
import { hasFailed } from './requests';

const MOST_TOLD = 3;
const PENDING: Record<PendingWork['kind'], string> = {
  document: 'a document',
  request: 'a request',
  stream: 'a stream',
  socket: "a server's answer",
  worker: "a worker's answer",
  storage: 'storage',
  timer: 'a timer',
  animation: 'an animation',
  task: 'a script',
  command: "the terminal's command",
  download: 'a download',
};
const ANSWERS = {
  alert: '"accept"',
  confirm: '"accept" or "dismiss"',
  prompt: '"accept" (value is the answer) or "dismiss"',
};

/** A reply's lines, up to the page's text. */
export function describeFacts(facts: Facts): string[] {
  const { notices = [], outcomes = [], untried, message, failure, pending, dialog } = facts;
  const stopped = outcomes.at(-1)?.failure && outcomes.length + (untried ?? 0) > 1;
  const applied = `Applied ${outcomes.length - 1} of ${outcomes.length + (untried ?? 0)} actions`;
  return [
    ...notices.map(describeEvent),
    ...outcomes.flatMap(describeOutcome),
    stopped && `${applied}; none after the failure was tried.`,
    message,
    ...(failure && !(dialog && failure.code === 'dialog') ? [failure.message, ...quotedIn(failure)] : []),
    ...describeEvidence(facts.evidence),
    pending?.length && describePending(pending),
    dialog && describeDialog(dialog),
  ].filter((line): line is string => Boolean(line));
}

function describeOutcome({ text, failure, evidence, notices = [] }: Outcome): string[] {
  return [text, ...(failure ? quotedIn(failure) : []), ...describeEvidence(evidence), ...notices.map(describeEvent)];
}

function describeEvidence({ requests = [], errors = [], messages = [], copied }: Partial<Evidence> = {}): string[] {
  const failed = new Set(
    requests
      .filter(hasFailed)
      .map(({ method, path, status, error }) => `${requestName(`${method} ${path}`)}, ${error ?? status}`),
  );
  const some = (texts: string[]): string[] => [
    ...texts.slice(-MOST_TOLD).map((text) => escapeText(shorten(squeeze(text), 300))),
    ...(texts.length > MOST_TOLD ? [`and ${texts.length - MOST_TOLD} before`] : []),
  ];
  const more = failed.size > MOST_TOLD ? `; and ${failed.size - MOST_TOLD} more` : '';
  return [
    ...(failed.size ? [`Request failed: ${[...failed].slice(0, MOST_TOLD).join('; ')}${more}.`] : []),
    ...(copied ? [`Copied to the clipboard:\n${fence('copied', escapeText(copied).split('\n'))}`] : []),
    ...(errors.length ? [`Uncaught error:\n${fence('errors', some(errors))}`] : []),
    ...(messages.length ? [`Shown, and gone again:\n${fence('messages', some(messages))}`] : []),
  ];
}

function describePending(pending: PendingWork[]): string {
  const names = pending.map(({ kind, what, ms }) =>
    what ? `${requestName(what)}${ms < 1000 ? '' : `, ${Math.round(ms / 1000)} s`}` : PENDING[kind],
  );
  return `The page is still loading: ${names.join('; ')}. "wait" follows it.`;
}

const requestName = (text: string): string => escapeText(shorten(text, 100));

/** The page text that goes with a failure. */
function quotedIn({ reason }: Failure): string[] {
  const options = reason?.options?.map((label) => escapeText(shorten(label, 80)));
  if (options?.length) return [`The nearest are:\n${fence('options', options)}`];
  return reason?.now?.length ? [`There now:\n${fence('now', reason.now)}`] : [];
}

function describeDialog(dialog: NonNullable<Facts['dialog']>): string {
  if (dialog.type === 'forbidden') return 'A dialog of a site that is off limits blocks the page. Act with "dismiss".';
  if (dialog.type === 'beforeunload')
    return 'A dialog asks whether to leave and lose unsaved changes. Act with "accept" to leave or "dismiss" to stay.';
  return `A dialog (${dialog.type}) blocks the page. Act with ${ANSWERS[dialog.type]}.\n${fenceDialog(dialog.message)}`;
}

function describeEvent(event: BrowserEvent): string {
  if (event.type === 'notice') return event.text;
  if (event.type === 'opened') return `The page opened tab ${event.id}, which is now current.`;
  if (event.type === 'closed') return `Tab ${event.id} closed.`;
  const name = quote(event.name);
  if (event.state === 'saved') return `Downloaded ${name}${event.path ? ` to ${escapeText(event.path)}` : ''}`;
  return event.state === 'failed' ? `The download of ${name} failed.` : `${name} is still downloading.`;
}

/** Page text in its fence, and how to get what it leaves out. `readOn` words the call that reads on. */
export function formatPage(page: PageText, readOn = describeMore): string {
  const { kind, title = '', url = '', snapshotId, moved, lines, omitted, more } = page;
  const address = attribute('url', url, 300);
  const head = snapshotId
    ? `${attribute('title', title, 120)} ${address} snapshot="${snapshotId}"${kind === 'part' ? ' part' : ''}`
    : `${kind}${(kind === 'changes' ? moved : url) ? ` ${address}` : ''}`;
  return [fence(head, lines), omitted, more && readOn(more)].filter(Boolean).join('\n');
}

export function describeMore(more: NonNullable<PageText['more']>): string {
  return `More: take_snapshot ${JSON.stringify(more).replace(/[:,]/g, '$& ')}`;
}
