export interface Product {
  id: string;
  name: string;
  category: string;
  /** In euros. */
  price: number;
  colour: string;
  about: string;
  sizes: string[];
}

const FRAMES = ['Small', 'Medium', 'Large'];

function product(name: string, category: string, price: number, colour: string, about: string): Product {
  const sizes = category === 'Accessories' ? [] : FRAMES;
  return { id: name.toLowerCase().replaceAll(' ', '-'), name, category, price, colour, about, sizes };
}

export const PRODUCTS = [
  product('Red city bicycle', 'Bicycles', 420, '#d64545', 'Seven gears, mudguards and a rack for the daily ride.'),
  product('Blue touring bicycle', 'Bicycles', 890, '#3572c6', 'A steel frame that carries four bags in comfort.'),
  product('Green folding bicycle', 'Bicycles', 610, '#2f9463', 'Folds in ten seconds and fits under a desk.'),
  product('Commuter helmet', 'Clothing', 59, '#e08a1e', 'Light and airy, with a rear lamp built in.'),
  product('Rain jacket', 'Clothing', 85, '#7a56c2', 'Taped seams and a long back. Packs into its pocket.'),
  product('Brass bell', 'Accessories', 14, '#b08d2a', 'One clear note that carries across a street.'),
  product('Chain lock', 'Accessories', 38, '#55606e', 'Ninety centimetres of hardened steel in a sleeve.'),
  product('Front lamp', 'Accessories', 27, '#1f9bb0', 'Charges by cable and shines for twelve hours.'),
];

export const COUNTRIES = ['Estonia', 'Finland', 'France', 'Germany', 'Japan', 'Portugal'];

export interface Line {
  product: Product;
  size: string;
  quantity: number;
}

export interface Order {
  number: number;
  name: string;
  email: string;
  country: string;
  giftWrap: boolean;
  lines: Line[];
}

export function totalOf(lines: Line[]): number {
  return lines.reduce((sum, { product, quantity }) => sum + product.price * quantity, 0);
}

const DRAWINGS: Record<string, string> = {
  Bicycles:
    '<circle cx="100" cy="128" r="36"/><circle cx="220" cy="128" r="36"/><path d="M100 128l34-56h68l-46 56zM156 128l-28-70h-12h26M220 128l-24-74h22"/>',
  Clothing: '<path d="M130 50l-42 30 16 26 18-10v62h76V96l18 10 16-26-42-30q-30 26-60 0z"/>',
  Accessories: '<path d="M112 136q14-12 14-42a34 34 0 0 1 68 0q0 30 14 42zM148 152q12 10 24 0M160 58V46"/>',
};

export function pictureOf({ colour, category }: Product): string {
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 320 200"><rect width="320" height="200" fill="${colour}" opacity=".12"/><g fill="none" stroke="${colour}" stroke-width="6" stroke-linecap="round" stroke-linejoin="round">${DRAWINGS[category]}</g></svg>`;
}
