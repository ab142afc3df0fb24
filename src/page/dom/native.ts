// A form's fields and a document's named images, forms and frames shadow its built-in properties: with
// <input name="firstChild">, `form.firstChild` is that input. No other node's properties can be shadowed.

const views = new WeakMap<object, object>();

const THROUGH_PROTOTYPE: ProxyHandler<object> = {
  get(node, key) {
    const value: unknown = Reflect.get(Object.getPrototypeOf(node), key, node);
    // An event handler is a value, not a method.
    return typeof value === 'function' && !String(key).startsWith('on') ? value.bind(node) : value;
  },
  set: (node, key, value) => Reflect.set(Object.getPrototypeOf(node), key, value, node),
};

/**
 * The built-in properties of a node that may be a form or a document: `dom(element).parentElement`.
 * Read from the result, but never keep it or pass it on, since it need not be the node itself.
 */
export function dom<T extends EventTarget | Range | null | undefined>(node: T): T {
  // No name can shadow a symbol, and unlike `instanceof` this holds for the nodes of any frame.
  const type = (node as { [Symbol.toStringTag]?: string } | null | undefined)?.[Symbol.toStringTag];
  if (!node || (type !== 'HTMLFormElement' && type !== 'HTMLDocument')) return node;
  if (!views.has(node)) views.set(node, new Proxy(node, THROUGH_PROTOTYPE));
  return views.get(node) as T;
}
