type Method = (...args: unknown[]) => unknown;

/**
 * Puts `around` in the way of a built-in's calls, until `signal` aborts. `call` runs the built-in as it was asked.
 * The wrapper keeps its name and length, and a call that the browser refuses goes to the browser, for its own error.
 */
export function wrapMethod<Owner extends object>(
  owner: Owner,
  name: keyof Owner,
  around: (call: () => unknown, self: Owner, args: unknown[]) => unknown,
  signal?: AbortSignal,
): void {
  const { apply } = Reflect;
  const inherits = Object.prototype.isPrototypeOf;
  const methods = owner as Record<keyof Owner, Method>;
  const original = methods[name];
  if (!original) return;
  // The window's own functions, and static ones, need no `this`.
  const isFree = 'window' in owner || typeof owner === 'function';
  const wrapper = new Proxy(original, {
    apply(_, self, args) {
      const call = (): unknown => apply(original, self, args);
      const fits = isFree ? (self ?? owner) === owner : apply(inherits, owner, [self]);
      return fits && !signal?.aborted && !args.some((arg) => typeof arg === 'symbol')
        ? around(call, self, args)
        : call();
    },
  });
  methods[name] = wrapper;
  // The page may have wrapped it in turn, and keeps its own.
  signal?.addEventListener('abort', () => {
    if (methods[name] === wrapper) methods[name] = original;
  });
}
