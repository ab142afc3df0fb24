import type { Link } from './browser';
import { CdpConnection, type CdpSession, type Transport } from './connection';

interface Trunk {
  link: Link;
  root: CdpSession;
  /** By the id of each one's session with the browser. */
  branches: Map<string, Transport>;
}

/** Lets several users have one browser as if each had its own connection. It connects again after a loss. */
export class SharedLink {
  private trunk: Promise<Trunk> | undefined;

  constructor(private readonly connect: () => Promise<Link>) {}

  async branch(): Promise<Link> {
    this.trunk ??= this.open().catch((error) => {
      this.trunk = undefined;
      throw error;
    });
    const { link, root, branches } = await this.trunk;
    const { sessionId } = await root.send('Target.attachToBrowserTarget');
    const close = async (): Promise<void> => {
      if (!branches.delete(sessionId)) return;
      transport.onClose?.();
      await root.tell('Target.detachFromTarget', { sessionId });
    };
    const transport: Transport = {
      send: (message) => link.transport.send({ ...message, sessionId: message.sessionId ?? sessionId }),
      close: () => void close(),
    };
    branches.set(sessionId, transport);
    return { ...link, transport, close };
  }

  async close(): Promise<void> {
    const trunk = await this.trunk?.catch(() => undefined);
    this.trunk = undefined;
    await trunk?.link.close();
  }

  private async open(): Promise<Trunk> {
    const link = await this.connect();
    const branches = new Map<string, Transport>();
    const own: Transport = { send: (message) => link.transport.send(message), close: () => link.transport.close() };
    const { root } = new CdpConnection(own);
    link.transport.onMessage = (message) => {
      if (!message.sessionId) return own.onMessage?.(message);
      const branch = branches.get(message.sessionId);
      if (branch) return branch.onMessage?.({ ...message, sessionId: undefined });
      // A connection ignores the sessions that are not its own.
      for (const each of branches.values()) each.onMessage?.(message);
    };
    link.transport.onClose = () => {
      if (root.ended.aborted) return;
      own.onClose?.();
      void this.close();
      for (const branch of [...branches.values()]) branch.close();
    };
    return { link, root, branches };
  }
}
