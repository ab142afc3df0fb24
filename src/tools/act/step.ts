import type { Frame, Tab } from '../../drivers/types';
import type { Capture } from '../../session/capture';
import type { Outcome } from '../../session/reply';
import type { ResolvedElement, Session } from '../../session/session';
import type { Handle } from '../../session/uids';
import { NAVIGATION_WAIT, Work } from '../../session/work';
import { formatName, quote } from '../../snapshot/format';
import { hasCode, ignoring, PagehandError, type Reason, type ReasonKind } from '../../utils/errors';
import { within } from '../../utils/waiting';
import type { Action } from './action';
import { leaveField } from './leaving';
import type { Verb } from './verb';

export const DISABLED = 'it is disabled. Something else on the page has to be done first.';

/** `message` follows "Did not click …:", and names the cause and the next step. */
export function refuse(kind: ReasonKind, message: string, facts?: Omit<Reason, 'kind'>): never {
  throw new PagehandError('refused', message, { reason: { kind, ...facts } });
}

export function checkEnabled({ disabled }: { disabled: boolean }): void {
  if (disabled) refuse('disabled', DISABLED);
}

/** One action under way. It is all that a verb needs. */
export class Step {
  /** What a failure is said of. */
  subject = '';
  /** What the outcome is to hold besides its line. */
  readonly facts: Pick<Outcome, 'target' | 'to' | 'secret' | 'unseen'> = {};
  /** What it started, once it has begun. */
  work: Work | undefined;
  /** A reading that the reply must agree with. */
  capture: Capture | undefined;
  /** Input has gone to the page since it last settled. */
  unsettled = false;
  /** What is being typed holds a secret. */
  confidential = false;
  /** The texts of a list or a calendar that it went through, which come and go as no message does. */
  passed: string[] = [];
  private readonly cleared = new Set<Frame>();

  constructor(
    readonly verb: Verb,
    readonly action: Action,
    readonly session: Session,
    readonly tab: Tab,
    readonly top: Frame,
    readonly signal: AbortSignal,
  ) {}

  /** The action's `uid`. What its frame starts from here on is the action's work. */
  async target(): Promise<ResolvedElement> {
    const { uid, do: verb } = this.action;
    if (uid === undefined) throw new PagehandError('input', `${verb} needs a "uid" from a snapshot or a search.`);
    // The user may take a while to answer, so the UID is checked after that.
    const owner = this.session.uids.find(uid)?.frame;
    if (owner?.tab === this.tab && !owner.gone) await this.clear(owner).catch(ignoring('navigated'));
    const target = await this.session.resolve(uid);
    this.subject = target.label;
    this.facts.target = target.element;
    if (target.element.role === 'frame')
      await this.clearInside(target.frame, await target.frame.call('frameToken', target.handle));
    await this.begin(target.frame);
    if (!this.verb.readOnly) await leaveField(this, target);
    return target;
  }

  /** Names an element for a sentence, and makes it the outcome's target if that has none. */
  async describe(handle: Handle): Promise<string> {
    const element = await this.session.describe(handle);
    this.facts.target ??= element;
    return element ? formatName(element) : 'the page';
  }

  /** Page text for use in a sentence. */
  quote(text: string): string {
    return quote(this.session.mask(text));
  }

  /** The action's `value`. */
  value(meaning: string): string {
    const { value, do: verb } = this.action;
    if (value === undefined) throw new PagehandError('input', `${verb} needs a "value": ${meaning}.`);
    return value;
  }

  /** From here on, what the frame and those around it start counts as this action's work. */
  async begin(frame: Frame): Promise<void> {
    await this.clear(frame);
    await this.ownWork().begin(frame);
  }

  /** For input that lands on a frame element, and so in the document inside it. */
  async clearInside(frame: Frame, token: number): Promise<void> {
    const child = await frame.child(token);
    if (typeof child !== 'string') await this.clear(child);
  }

  /** Sends input. Gives false if it opened a dialog, left the page or closed the tab, which all show that it arrived. */
  async deliver(input: () => Promise<unknown>): Promise<boolean> {
    this.signal.throwIfAborted();
    this.unsettled = true;
    return (await this.unlessTakenAway(async () => (await input()) ?? true)) !== undefined;
  }

  /** Looks at the page after input. Gives undefined if that input has taken the page or the element away. */
  async afterwards<Value>(look: () => Promise<Value>): Promise<Value | undefined> {
    if (this.tab.isLeaving?.()) return undefined;
    const looking = this.unlessTakenAway(look).then((value) => ({ value }));
    // The browser holds back calls while a navigation waits for its server.
    for (;;) {
      const done = await within(50, looking);
      if (done || this.tab.isLeaving?.()) return done?.value;
    }
  }

  /** Lets a UID pass to the element's successor, if input made the page draw it anew. */
  async follow({ frame, handle }: Handle): Promise<number> {
    if (handle > 0) await frame.call('check', handle);
    return handle;
  }

  async settle(options?: Parameters<Work['settle']>[1]): Promise<void> {
    this.unsettled = false;
    await this.ownWork().settle(this.signal, options);
  }

  /** Settles, then looks. */
  async outcome<Value>(look: () => Promise<Value>): Promise<Value | undefined> {
    await this.settle();
    return this.afterwards(look);
  }

  private ownWork(): Work {
    const { session, verb } = this;
    // With no action before it, `wait` is for what the page has started lately.
    this.work ??= verb.continues
      ? (session.work ?? new Work(session, Date.now() - NAVIGATION_WAIT))
      : new Work(session);
    return this.work;
  }

  /** Throws unless the user's rules allow this action in that document. */
  private async clear(frame: Frame): Promise<void> {
    if (this.cleared.has(frame)) return;
    const { policy } = this.session;
    await (this.verb.readOnly ? policy.checkRead(frame) : policy.checkAct(frame, this.signal));
    this.cleared.add(frame);
  }

  private async unlessTakenAway<Value>(work: () => Promise<Value>): Promise<Value | undefined> {
    try {
      return await work();
    } catch (error) {
      const loss = hasCode(error, 'gone') && this.session.browser.takeLoss?.();
      if (loss || !hasCode(error, 'dialog', 'navigated', 'gone', 'stale')) throw loss || error;
      return undefined;
    }
  }
}
