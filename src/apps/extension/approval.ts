import { Sites } from '../../policy/sites';
import type { Rules } from '../../policy/types';
import { readSettings, type Settings, updateSettings } from './storage/settings';

export const VERDICTS = ['once', 'always', 'never'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Puts the question to the user. It gives nothing if they walk away from it. */
export type AskSite = (origin: string, signal: AbortSignal) => Promise<Verdict | undefined>;

export function sitesWith({ sites }: Settings, rule: 'always' | 'never'): string[] {
  return Object.keys(sites).filter((site) => sites[site] === rule);
}

/** Asks about each site that has no lasting answer. "Once" holds for the sites in `allowedOnce`, which the caller owns. */
export function approver(ask: AskSite, allowedOnce: Set<string>): NonNullable<Rules['approveSite']> {
  return async (origin, { signal }) => {
    const settings = await readSettings();
    if (new Sites(sitesWith(settings, 'never')).has(origin)) return false;
    if (allowedOnce.has(origin) || new Sites(sitesWith(settings, 'always')).has(origin)) return true;
    const verdict = await ask(origin, signal);
    if (verdict === 'once') allowedOnce.add(origin);
    else if (verdict) await updateSettings(({ sites }) => ({ sites: { ...sites, [origin]: verdict } }));
    return verdict === 'once' || verdict === 'always';
  };
}
