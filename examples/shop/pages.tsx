import type { ComponentChildren, VNode } from 'preact';
import { COUNTRIES, type Line, type Order, PRODUCTS, type Product, totalOf } from './catalogue';

/** The shop's pages. With `reshuffle` they say the same in other ids, classes, wrappers and order. */
export class Pages {
  constructor(
    private readonly reshuffle: boolean,
    private readonly script: Record<string, string> | undefined,
  ) {}

  frame(title: string, basket: Line[], content: VNode): VNode {
    const count = basket.reduce((sum, { quantity }) => sum + quantity, 0);
    const links = [...new Set(PRODUCTS.map(({ category }) => category))].map((category) => (
      <a key={category} class={this.name('menu-link')} href={`/?q=${category}`}>
        {category}
      </a>
    ));
    return (
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <title>{`${title} · Spoke & Bell`}</title>
          <link rel="stylesheet" href="/shop.css" />
        </head>
        <body>
          <header class={this.name('site-header')}>
            <a href="/">Spoke & Bell</a>
            <search>
              <form action="/">
                <input id={this.name('search')} type="search" name="q" aria-label="Search the shop" />
                <button type="submit">Search</button>
              </form>
            </search>
            <nav class={this.name('menu')}>
              {this.ordered(links)}
              <a class={this.name('menu-link')} href="/basket">{`Basket (${count})`}</a>
            </nav>
          </header>
          <main class={this.name('content')}>
            <h1>{title}</h1>
            {this.box('page', content)}
          </main>
          <footer>A made-up shop that runs on this computer. Nothing is charged or sent.</footer>
          {this.script && <script {...this.script} />}
        </body>
      </html>
    );
  }

  list(products: Product[]): VNode {
    if (!products.length) return <p>Nothing matches. Try another word.</p>;
    const cards = products.map((product) => (
      <li key={product.id} id={this.name(product.id)} class={this.name('product-card')}>
        {this.box('product-picture', <img src={`/images/${product.id}.svg`} alt="" />)}
        <h2 class={this.name('product-name')}>
          <a href={`/products/${product.id}`}>{product.name}</a>
        </h2>
        <p class={this.name('product-about')}>{product.about}</p>
        <strong class={this.name('product-price')}>{`${product.price} €`}</strong>
      </li>
    ));
    return <ul class={this.name('product-grid')}>{this.ordered(cards)}</ul>;
  }

  product({ id, name, about, price, sizes }: Product, problem?: string): VNode {
    const fields = [
      sizes.length > 0 && this.field('Size', (field) => this.select(field, 'size', sizes)),
      this.field('Quantity', (field) => <input id={field} name="quantity" type="number" min="1" max="99" value="1" />),
    ];
    return (
      <>
        <img src={`/images/${id}.svg`} alt={`Drawing of the ${name.toLowerCase()}`} />
        <p class={this.name('product-about')}>{about}</p>
        <strong class={this.name('product-price')}>{`${price} €`}</strong>
        {this.form(fields, 'Add to basket', problem)}
      </>
    );
  }

  basket(lines: Line[]): VNode {
    if (!lines.length) return <p>Your basket is empty.</p>;
    return (
      <>
        {this.table(lines)}
        <p>
          <a href="/checkout">Go to checkout</a>
        </p>
      </>
    );
  }

  checkout(lines: Line[], given: URLSearchParams, problem?: string): VNode {
    const text = (name: string) => (id: string) => <input id={id} name={name} value={given.get(name) ?? ''} />;
    const fields = [
      this.field('Full name', text('name')),
      this.field('Email', text('email')),
      this.field('Country', (id) => this.select(id, 'country', COUNTRIES, given.get('country'))),
      this.field('Gift wrap', (id) => <input id={id} name="gift" type="checkbox" checked={given.has('gift')} />),
    ];
    return (
      <>
        {this.table(lines)}
        {this.form(fields, 'Place order', problem)}
      </>
    );
  }

  receipt({ number, name, email, country, giftWrap, lines }: Order): VNode {
    return (
      <>
        <p>{`Order ${number} is on its way to ${name} in ${country}${giftWrap ? ', gift-wrapped' : ''}.`}</p>
        <p>{`The receipt goes to ${email}.`}</p>
        {this.table(lines)}
      </>
    );
  }

  private table(lines: Line[]): VNode {
    const rows = lines.map(({ product, size, quantity }) => [
      product.name,
      size,
      quantity,
      `${product.price * quantity} €`,
    ]);
    return (
      <table class={this.name('order-lines')}>
        <thead>
          <tr>
            {['Item', 'Size', 'Quantity', 'Price'].map((title) => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...rows, ['Total', '', '', `${totalOf(lines)} €`]].map((cells) => (
            <tr key={cells.join()} class={this.name('order-line')}>
              {cells.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    );
  }

  private form(fields: ComponentChildren[], action: string, problem: string | undefined): VNode {
    return (
      <form method="post" class={this.name('form')}>
        {problem && <p role="alert">{problem}</p>}
        {this.ordered(fields)}
        <button id={this.name('submit')} class={this.name('primary-button')} type="submit">
          {action}
        </button>
      </form>
    );
  }

  private field(label: string, control: (id: string) => VNode): VNode {
    const id = this.name(label.toLowerCase().replace(' ', '-'));
    return this.box('form-field', [
      <label key="label" for={id}>
        {label}
      </label>,
      control(id),
    ]);
  }

  private select(id: string, name: string, options: string[], chosen?: string | null): VNode {
    return (
      <select id={id} name={name}>
        <option value="">Choose…</option>
        {this.ordered(options).map((option) => (
          <option key={option} selected={option === chosen}>
            {option}
          </option>
        ))}
      </select>
    );
  }

  private box(name: string, children: ComponentChildren): VNode {
    const box = <div class={this.name(name)}>{children}</div>;
    return this.reshuffle ? <section>{box}</section> : box;
  }

  private name(name: string): string {
    return this.reshuffle ? `x${Buffer.from(name).reverse().toString('hex')}` : name;
  }

  private ordered<Item>(items: Item[]): Item[] {
    return this.reshuffle ? items.toReversed() : items;
  }
}
