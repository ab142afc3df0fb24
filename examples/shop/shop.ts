import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { h, type VNode } from 'preact';
import { render } from 'preact-render-to-string';
import { COUNTRIES, type Line, type Order, PRODUCTS, type Product, pictureOf } from './catalogue';
import { Pages } from './pages';
import styles from './shop.css?raw';

export interface ShopOptions {
  /** Serve the same shop in other ids, classes, wrappers and order. */
  reshuffle?: boolean;
  /** The attributes of a script tag to put in every page. */
  script?: Record<string, string>;
  /** Answers for paths that are not the shop's. */
  fallback?: (request: IncomingMessage, response: ServerResponse) => void;
  port?: number;
}

export interface Shop {
  url: string;
  /** The orders placed so far. */
  orders: Order[];
  close(): Promise<void>;
}

/** A page, or the path to go on to. */
type Answer = { title: string; content: VNode } | string;

/** Serves a small bicycle shop on loopback. */
export async function startShop({ reshuffle = false, script, fallback, port = 0 }: ShopOptions = {}): Promise<Shop> {
  const pages = new Pages(reshuffle, script);
  const baskets = new Map<string, Line[]>();
  const orders: Order[] = [];

  function add(product: Product, basket: Line[], form: URLSearchParams | undefined): Answer {
    const size = form?.get('size') ?? '';
    const quantity = Number(form?.get('quantity'));
    const unsized = product.sizes.length > 0 && !product.sizes.includes(size) && 'Choose a size.';
    const problem = unsized || (Number.isInteger(quantity) && quantity > 0 ? undefined : 'Enter a quantity.');
    if (!form || problem) return { title: product.name, content: pages.product(product, form && problem) };
    basket.push({ product, size, quantity });
    return '/basket';
  }

  function checkOut(basket: Line[], form: URLSearchParams | undefined): Answer {
    if (!basket.length) return '/basket';
    const [name = '', email = '', country = ''] = ['name', 'email', 'country'].map((key) => form?.get(key)?.trim());
    const problem = problemWith(name, email, country);
    if (!form || problem) {
      return { title: 'Checkout', content: pages.checkout(basket, form ?? new URLSearchParams(), form && problem) };
    }
    const number = 1001 + orders.length;
    orders.push({ number, name, email, country, giftWrap: form.has('gift'), lines: basket.splice(0) });
    return `/orders/${number}`;
  }

  function route(
    { pathname, searchParams }: URL,
    basket: Line[],
    form: URLSearchParams | undefined,
  ): Answer | undefined {
    if (pathname === '/') {
      const query = searchParams.get('q')?.trim() ?? '';
      const found = PRODUCTS.filter(({ name, category }) =>
        `${name} ${category}`.toLowerCase().includes(query.toLowerCase()),
      );
      return { title: query ? `Results for “${query}”` : 'Everything for the ride', content: pages.list(found) };
    }
    if (pathname === '/basket') return { title: 'Basket', content: pages.basket(basket) };
    if (pathname === '/checkout') return checkOut(basket, form);
    const product = PRODUCTS.find(({ id }) => pathname === `/products/${id}`);
    if (product) return add(product, basket, form);
    const order = orders.find(({ number }) => pathname === `/orders/${number}`);
    return order && { title: 'Thank you', content: pages.receipt(order) };
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const url = new URL(request.url ?? '/', 'http://localhost');
    const send = (status: number, type: string, body: string): unknown =>
      response.writeHead(status, { 'content-type': `${type}; charset=utf-8` }).end(body);
    if (url.pathname === '/shop.css') return send(200, 'text/css', styles);
    const pictured = PRODUCTS.find(({ id }) => url.pathname === `/images/${id}.svg`);
    if (pictured) return send(200, 'image/svg+xml', pictureOf(pictured));
    if (fallback && !/^\/($|basket|checkout|products\/|orders\/)/.test(url.pathname))
      return fallback(request, response);

    const visitor = /\bvisitor=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1] ?? randomUUID();
    const basket = baskets.get(visitor) ?? [];
    baskets.set(visitor, basket);
    response.setHeader('set-cookie', `visitor=${visitor}; Path=/; HttpOnly`);
    const answer = route(url, basket, request.method === 'POST' ? new URLSearchParams(await text(request)) : undefined);
    if (typeof answer === 'string') return response.writeHead(303, { location: answer }).end();
    const { title, content } = answer ?? { title: 'Not found', content: h('p', {}, 'The shop has no such page.') };
    return send(answer ? 200 : 404, 'text/html', `<!doctype html>${render(pages.frame(title, basket, content))}`);
  }

  const server = createServer((request, response) => void serve(request, response).catch(() => response.destroy()));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    orders,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function problemWith(name: string, email: string, country: string): string | undefined {
  if (!name) return 'Enter your full name.';
  if (!/^\S+@\S+\.\S+$/.test(email)) return 'Enter an email address such as name@example.org.';
  return COUNTRIES.includes(country) ? undefined : 'Choose a country.';
}
