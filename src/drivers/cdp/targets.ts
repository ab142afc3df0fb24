import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from './connection';

/** `page` is the tab itself, and `iframe` a frame in another process. The rest are workers and worklets. */
export interface Target {
  session: CdpSession;
  id: string;
  type: string;
}

/** These outlive the page, and a debugger keeps them from ever stopping, so that an update would never take over. */
const SHARED = /^(service|shared)_worker$/;
const PAUSING = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true };

/** The parts of a tab that have a protocol session of their own. */
export class Targets {
  private readonly attached = new Set<Target>();
  private readonly listeners: ((target: Target) => void)[] = [];
  private readonly followed = new WeakSet<CdpSession>();
  /** Resolves when a session has announced the frames that it holds. */
  private readonly announcing = new WeakMap<CdpSession, Promise<void>>();
  private readonly parents = new WeakMap<CdpSession, CdpSession>();
  private keepsShared = false;

  constructor(readonly page: Target) {}

  get all(): Target[] {
    return [...this.attached];
  }

  /** The tab and its frames. */
  get documents(): Target[] {
    return this.all.filter(isDocument);
  }

  /**
   * Calls `setUp` for each target, now and before a new one runs its first line. When the debugger comes back, the
   * page's session is given again, and has lost all that it was told.
   */
  each(setUp: (target: Target) => void): void {
    this.listeners.push(setUp);
    for (const target of this.attached) setUp(target);
  }

  /** Begins, or begins again after the debugger was away. */
  attach(): Promise<void> {
    this.attached.clear();
    return this.add(this.page);
  }

  announced(session: CdpSession): Promise<void> | undefined {
    return this.announcing.get(session);
  }

  /** For as long as something must reach the requests of service workers too. */
  async keepSharedWorkers(keep: boolean): Promise<void> {
    if (keep === this.keepsShared) return;
    this.keepsShared = keep;
    if (keep) await Promise.all(this.documents.map(({ session }) => autoAttach(session)));
    else for (const { session, type } of this.attached) if (SHARED.test(type)) this.detach(session);
  }

  // Nothing here is awaited: commands keep their order, and a page that is busy must not hold up the rest.
  private add(target: Target): Promise<void> {
    const { session } = target;
    this.attached.add(target);
    for (const setUp of this.listeners) setUp(target);
    if (!this.followed.has(session)) this.follow(target);
    const announced = isDocument(target) || target.type === 'worker' ? autoAttach(session) : Promise.resolve();
    this.announcing.set(session, announced);
    return announced;
  }

  private follow(target: Target): void {
    const { session } = target;
    this.followed.add(session);
    session.ended.addEventListener('abort', () => this.attached.delete(target));
    session.on('Target.attachedToTarget', ({ sessionId, targetInfo: { type, targetId } }) => {
      const child = session.child(sessionId);
      const wanted = this.keepsShared || !SHARED.test(type);
      this.parents.set(child, session);
      if (wanted) void this.add({ session: child, id: targetId, type });
      // Chromium pauses every new target, also one that a filter leaves out, and only a session can resume it.
      void child.tell('Runtime.runIfWaitingForDebugger').then(() => wanted || this.detach(child));
    });
    // A service worker that starts again is paused again.
    session.on('Inspector.targetReloadedAfterCrash', () => void session.tell('Runtime.runIfWaitingForDebugger'));
  }

  private detach(session: CdpSession): void {
    void this.parents.get(session)?.tell('Target.detachFromTarget', { sessionId: session.id as string });
  }
}

export function isDocument({ type }: Target): boolean {
  return type === 'page' || type === 'iframe';
}

/** Has each new tab wait to be resumed, and tells `onTab` of every tab with the session that is attached to it. */
export async function pauseNewTabs(
  root: CdpSession,
  onTab: (browser: CdpSession, tab: Protocol.Target.AttachedToTargetEvent) => unknown,
): Promise<void> {
  const browser = root.child((await root.send('Target.attachToBrowserTarget')).sessionId);
  browser.on('Target.attachedToTarget', (tab) => onTab(browser, tab));
  await browser.send('Target.setAutoAttach', { ...PAUSING, filter: [{ type: 'page' }] });
}

function autoAttach(session: CdpSession): Promise<void> {
  return session.tell('Target.setAutoAttach', PAUSING);
}
