import { Peer } from '../../../bridge/peer';
import type { Envelope } from '../../../bridge/protocol';
import type { Caller, ClientMethods, ExtensionMethods } from '../../../bridge/service';
import type { StepEvent } from '../../../session/steps';
import type { BridgeStatus } from '../status';
import { Client, type ClientPeer } from './client';

/** How long a client's tabs wait for it after the hub has gone. Another client takes the hub over within a second. */
const GRACE_MS = 60_000;

/** Everyone at the other end of the bridge. */
export class Clients {
  /** By the hub's number, which holds for one connection. */
  private readonly peers = new Map<number, ClientPeer>();
  /** By the client's own id. */
  private readonly admitted = new Map<string, Promise<Client>>();
  private readonly clients = new Set<Client>();

  constructor(private readonly onChange: () => void) {}

  get status(): BridgeStatus['clients'] {
    return [...this.clients].flatMap(({ status }) => status ?? []);
  }

  receive({ client: number, message }: Envelope, send: (envelope: Envelope) => void): void {
    if (message) {
      const peer = this.peers.get(number) ?? this.meet((outgoing) => send({ client: number, message: outgoing }));
      this.peers.set(number, peer);
      peer.receive(message);
      return;
    }
    const peer = this.peers.get(number);
    this.peers.delete(number);
    peer?.end();
    for (const client of this.clients) if (peer && client.peer === peer) void this.remove(client);
  }

  /** The connection to the hub has ended. With `forGood`, nobody is expected back. */
  drop(forGood: boolean): void {
    for (const peer of this.peers.values()) peer.end();
    this.peers.clear();
    for (const client of this.clients) {
      if (forGood) void this.remove(client);
      else if (client.peer) {
        client.peer = undefined;
        void client.workspace.browser.detach();
        // What it held stays on record, for a client that has been silent since and calls again later.
        setTimeout(() => client.peer || this.remove(client, () => client.close()), GRACE_MS);
      }
    }
  }

  async dismiss(id: string): Promise<void> {
    await (await this.admitted.get(id))?.dismiss();
  }

  private meet(send: ConstructorParameters<typeof Peer>[0]): ClientPeer {
    const peer: ClientPeer = new Peer<ExtensionMethods, ClientMethods>(send, {
      call: async (signal, caller, tool, input, options, whole) => {
        const client = await this.find(caller, peer);
        const steps: StepEvent[] = [];
        const stop = caller.listens ? client.workspace.listen((step) => steps.push(step)) : undefined;
        const result = await client
          .call(tool, input, { ...options, ...(whole && { maxTokens: Infinity }), signal })
          .finally(stop);
        return { result, state: client.workspace.toolbox.session.save(), steps };
      },
      url: async (_, caller) => (await this.find(caller, peer)).workspace.url(),
      leave: async (_, id) => {
        const client = await this.admitted.get(id);
        if (client) await this.remove(client);
      },
      version: () => chrome.runtime.getManifest().version,
    });
    return peer;
  }

  private async find(caller: Caller, peer: ClientPeer): Promise<Client> {
    const admitting = this.admitted.get(caller.id) ?? Client.admit(caller, peer, this.onChange);
    this.admitted.set(caller.id, admitting);
    const client = await admitting.catch((error) => {
      this.admitted.delete(caller.id);
      throw error;
    });
    this.clients.add(Object.assign(client, { caller, peer }));
    this.onChange();
    return client;
  }

  private async remove(client: Client, end = (): Promise<void> => client.leave()): Promise<void> {
    if (!this.clients.delete(client)) return;
    this.admitted.delete(client.caller.id);
    await end();
    this.onChange();
  }
}
