import type { Win } from './tree';

/** Not every browser has the Navigation API, and a page may use its name for a variable of its own. */
export function navigationOf({ navigation }: Win): Navigation | undefined {
  return navigation?.currentEntry === undefined ? undefined : navigation;
}
