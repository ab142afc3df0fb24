import { AnyMap, originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping';
import { decode } from 'js-base64';
import type { SourcePlace } from '../log';
import type { CdpSession } from './connection';

const LARGEST_MAP = 50_000_000;

/** Turns places in a document's built scripts into places in their sources. */
export class SourceMaps {
  private readonly maps = new Map<string, Promise<TraceMap | undefined>>();

  constructor(
    private readonly session: CdpSession,
    private readonly frameId: string,
  ) {}

  async originalOf(place: SourcePlace): Promise<SourcePlace> {
    const loading = this.maps.get(place.url) ?? this.load(place.url).catch(() => undefined);
    this.maps.set(place.url, loading);
    const map = await loading;
    const found = map && originalPositionFor(map, { line: place.line, column: place.column - 1 });
    return found?.source ? { url: found.source, line: found.line, column: found.column + 1 } : place;
  }

  private async load(url: string): Promise<TraceMap | undefined> {
    const { session, frameId } = this;
    const { content, base64Encoded } = await session.send('Page.getResourceContent', { frameId, url });
    const script = base64Encoded ? decode(content) : content;
    const named = /^\/\/# sourceMappingURL=(\S+)/.exec(script.slice(script.lastIndexOf('//# sourceMappingURL=')))?.[1];
    if (!named) return undefined;
    if (named.startsWith('data:')) return new AnyMap(decode(named.slice(named.indexOf(',') + 1)), url);
    const address = new URL(named, url);
    // A page must not send us anywhere but to its script's own server.
    if (!/^https?:/.test(url) || address.origin !== new URL(url).origin) return undefined;
    const options = { includeCredentials: true, disableCache: false };
    const { stream: handle } = (
      await session.send('Network.loadNetworkResource', { frameId, url: address.href, options })
    ).resource;
    if (!handle) return undefined;
    let text = '';
    for (let eof = false; !eof && text.length < LARGEST_MAP; ) {
      const chunk = await session.send('IO.read', { handle });
      text += chunk.base64Encoded ? decode(chunk.data) : chunk.data;
      eof = chunk.eof;
    }
    void session.tell('IO.close', { handle });
    return new AnyMap(text, address.href);
  }
}
