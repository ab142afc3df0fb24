import type { Browser } from '../types';
import { CdpBrowser, type CdpOptions, type Link } from './browser';
import type { LaunchOptions } from './launch';
import { SharedLink } from './shared-link';

/** Where a browser comes from: a Grid, a running browser, or else one that we start. */
export interface BrowserOptions extends LaunchOptions, Omit<CdpOptions, 'isolated' | 'keepCookies'> {
  cdp?: string | undefined;
  grid?: string | undefined;
  headers?: Record<string, string> | undefined;
  capabilities?: Record<string, unknown> | undefined;
}

async function openLink(options: BrowserOptions): Promise<Link> {
  if (options.grid) return (await import('./grid')).connectGrid(options.grid, options);
  if (options.cdp) return (await import('./connect')).connect(options.cdp, options.headers);
  return (await import('./launch')).launch(options);
}

/** It is started or reached on first use. One that was already running is left running. */
export function cdpBrowser(options: BrowserOptions = {}): Browser {
  const keepCookies = Boolean(options.profile) && !options.cdp && !options.grid;
  return new CdpBrowser(() => openLink(options), { ...options, keepCookies });
}

/** One browser that gives out contexts, each with its own tabs and a copy of the browser's cookies. */
export function cdpContexts(options: BrowserOptions): { open(): Browser; close(): Promise<void> } {
  const shared = new SharedLink(() => openLink(options));
  return {
    open: () => new CdpBrowser(() => shared.branch(), { ...options, isolated: true }),
    close: () => shared.close(),
  };
}
