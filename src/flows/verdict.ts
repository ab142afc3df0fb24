// Whether a step worked: by the writes that it sent and by what the page showed, never by what the words mean.
import type { SentRequest } from '../session/reply';
import { verbNamed } from '../tools/act/verbs';
import { isProgress, routeOf, sayer, showingOf, unmet } from './expectation';
import type { Expectation, Step } from './flow';
import { alertsOf, formCameBack, invalidFieldsOf, isNewDocument, type PageChange, remarksOf } from './news';
import { anyNumbers, matcher, type Values } from './template';
import {
  describeRequest,
  fits,
  hasFailed,
  isAccepted,
  isOpen,
  isRefused,
  isThirdParty,
  isWrite,
  parsePattern,
  patternOf,
} from './writes';

/** All that came of a step. */
export interface Observed extends PageChange {
  requests: SentRequest[];
  /** Its work goes on. */
  writing: boolean;
  errors: string[];
  /** The message of a native dialog that no step answers. */
  dialog?: string | undefined;
}

export type Verdict =
  | { status: 'done'; wrote: boolean }
  /** `final`: waiting will not change it. `reworded`: the page may only be saying the same in other words. */
  | { status: 'failed' | 'unknown'; why: string; wrote: boolean; final?: boolean; reworded?: true }
  /** It has no sign either way, or its write did not go out. A later step may yet show that all is well. */
  | { status: 'silent' | 'unsent'; why: string; wrote: false };

export interface Circumstances {
  values: Values;
  /** The values that may be printed. */
  shown: Values;
  /** Writes that earlier typing set off and no step expected. When recorded, they may have fired a step later. */
  early: SentRequest[];
}

const GATEWAY_TIMEOUT = 504;
const MOST_IGNORED = 8;

/** What a recording has to say of a step, besides its sign on the page. */
export function recordOf(
  step: Step,
  observed: Observed,
  generalise: (text: string) => string,
  values: Values,
): Pick<Step, 'sends' | 'ignore'> {
  const url = observed.before?.url;
  const writes = observed.requests.filter(isWrite);
  const own = writes.filter((request) => !isThirdParty(request, url));
  const sent = (own.length ? own : writes).filter((each) => isAccepted(each) || (isOpen(each) && observed.writing));
  // A step whose only write was refused did not work, however it looked.
  const harmless = writes.filter((each) =>
    own.includes(each) ? !sent.includes(each) && (sent.length || !isRefused(each)) : isRefused(each),
  );
  const lasts = step.expect && !(step.expect.text && showingOf(step.expect.text, observed, values) === 'passing');
  const remarks = lasts || verbNamed(step.do)?.verified ? [] : unknownTo(step, remarksOf(observed, values), values);
  const texts = sent.length ? [...complaintsOf(step, observed, values), ...remarks] : [];
  const patterns = (requests: SentRequest[]): string[] => requests.map((each) => patternOf(each, url, values));
  const templates = texts.slice(0, MOST_IGNORED).map((text) => anyNumbers(generalise(text)));
  const listOf = (all: string[]): string[] | undefined => (all.length ? [...new Set(all)] : undefined);
  return { sends: listOf(patterns(sent)), ignore: listOf([...patterns(harmless), ...templates]) };
}

/** Whether nothing was taken, as the server or the form itself said no. */
export function wasRefused(observed: Observed, values: Values): boolean {
  const { requests, before, after } = observed;
  const own = requests.filter((request) => isWrite(request) && !isThirdParty(request, before?.url));
  // A form that was emptied for the next record may call its fields invalid too.
  const stillFilled = after.elements.some(({ value }) => value && Object.values(values).includes(value));
  return !own.some(isAccepted) && (own.some(isRefused) || (stillFilled && invalidFieldsOf(observed).length > 0));
}

function unknownTo({ ignore = [], expect }: Step, texts: string[], values: Values): string[] {
  const known = ignore.map((each) => matcher(each, values)).concat(expect?.text ? sayer(expect.text, values) : []);
  return texts.filter((text) => !known.some((matches) => matches(text)));
}

/** The ways in which a page, in any language, marks that something is wrong. Some pages announce success so too. */
function complaintsOf(step: Step, observed: Observed, values: Values): string[] {
  const { dialog } = observed;
  return unknownTo(step, [...alertsOf(observed), ...invalidFieldsOf(observed), ...(dialog ? [dialog] : [])], values);
}

/** The writes that are the step's own doing, as far as can be told. */
function writesOf(
  { sends = [], ignore = [] }: Step,
  observed: Observed,
  shows: boolean,
  values: Values,
): SentRequest[] {
  const writes = observed.requests.filter(isWrite);
  const isOwn = (request: SentRequest): boolean => !isThirdParty(request, observed.before?.url);
  return writes.filter((request) => {
    const among = (patterns: string[]): boolean => patterns.some((pattern) => fits(pattern, request, values));
    if (among(sends)) return true;
    // The page that a step has rightly led to may ask who is signed in, and be turned away.
    const byNextPage = shows && isNewDocument(observed) && [401, 403, 404, 405].includes(request.status ?? 0);
    // Another site counts only if it may be the one that keeps the data.
    return !among(ignore) && !byNextPage && (isOwn(request) || (isRefused(request) && !writes.some(isOwn)));
  });
}

export function judge(step: Step, observed: Observed, { values, shown, early }: Circumstances): Verdict {
  const { sends = [] } = step;
  const { text, ...others } = step.expect ?? {};
  const expect: Expectation = text === undefined || isProgress(text) ? others : { ...others, text };
  const verb = verbNamed(step.do);
  const lack = unmet(expect, observed, values, shown) ?? wrongRecord(step, observed);
  if (!verb)
    return lack ? { status: 'unknown', why: lack, wrote: false, reworded: true } : { status: 'done', wrote: false };

  const showing = expect.text && showingOf(expect.text, observed, values);
  const signs = Object.keys(expect).filter((key) => key !== 'text' || showing !== 'old');
  const shows = !lack && signs.length > 0;
  const writes = writesOf(step, observed, shows, values);
  const wrote = writes.some((request) => !isRefused(request));
  const accepted = writes.some(isAccepted);
  const stop = (status: 'failed' | 'unknown', why: string, final = accepted): Verdict => ({
    status,
    why,
    wrote,
    final,
  });

  for (const request of writes.filter((each) => !isAccepted(each))) {
    const { status } = request;
    const aside = accepted && shows && !sends.some((pattern) => fits(pattern, request, values));
    // Beside a write that was taken, one that is blocked, called off or not served is no word on the row.
    if (aside && [undefined, 404, 405].includes(status) && !(isOpen(request) && observed.writing && !sends.length))
      continue;
    // With no answer from the server itself, it may have stored the row all the same.
    const certain = status && status !== GATEWAY_TIMEOUT && (!aside || isRefused(request));
    return stop(certain ? 'failed' : 'unknown', describeRequest(request), !isOpen(request));
  }

  // Without a debugger, the request of a form that leads to another page is not seen.
  const unseen = isNewDocument(observed) && (shows || !observed.requests.length);
  for (const pattern of sends) {
    const { method, path, statusClass } = parsePattern(pattern);
    const sent = [...writes, ...early].filter((request) => fits(pattern, request, values));
    if (!sent[0]) {
      if (unseen || (shows && isThirdParty({ path }))) continue;
      const why = `${method} ${path} was never sent`;
      return verb.verified ? { status: 'unsent', why, wrote: false } : stop('failed', why, false);
    }
    if (shows || !statusClass || sent.some(({ status = 0 }) => Math.floor(status / 100) === statusClass)) continue;
    // A form that redirects when it is taken, and now did not, has come back.
    return stop(statusClass === 3 ? 'failed' : 'unknown', `${describeRequest(sent[0])}, not ${statusClass}xx`);
  }

  const [complaint] = complaintsOf(step, observed, values);
  const final = accepted || observed.dialog !== undefined;
  if (lack) {
    const broke = !accepted && (observed.errors.length > 0 || observed.requests.some(hasFailed));
    const cameBack = Boolean(expect.url) && formCameBack(observed);
    const failed = complaint !== undefined || broke || cameBack;
    return { status: failed ? 'failed' : 'unknown', why: lack, wrote, final: failed && final, reworded: true };
  }
  if (complaint !== undefined && sends.length)
    return stop('failed', 'the page raised what it did not when recorded', final);
  // A server may refuse with 200, and a page take back what it said. Then the page has other words.
  const finished = sends.length > 0 && !verb.verified && sends.every((pattern) => parsePattern(pattern).statusClass);
  const [remark] = finished ? unknownTo(step, remarksOf(observed, values), values) : [];
  if (shows && (showing !== 'passing' || remark === undefined)) return { status: 'done', wrote: accepted };
  if (accepted) {
    return (complaint ?? remark) === undefined
      ? { status: 'done', wrote: true }
      : { status: 'unknown', why: 'the page said what the step does not expect', wrote, final: true };
  }
  return !verb.verified && invalidFieldsOf(observed).length
    ? { status: 'unsent', why: 'a field is invalid', wrote: false }
    : { status: 'silent', why: 'nothing showed that it worked', wrote: false };
}

/** `/contacts/{{*}}` stands for a new record's address, but also fits `/contacts/new` and `/contacts/create`. */
function wrongRecord(step: Step, observed: Observed): string | undefined {
  const { before, after, requests } = observed;
  if (!step.expect?.url?.includes('{{*}}') || !before) return undefined;
  const forms = [routeOf(before.url), ...requests.filter(isWrite).map(({ path }) => path)];
  return forms.includes(routeOf(after.url)) && formCameBack(observed) ? 'the form came back' : undefined;
}
