// `#fetch` in a browser, which has its own proxy settings.
export const fetch: typeof globalThis.fetch = (input, init) => globalThis.fetch(input, init);
