// One page of a shop with two faults in it, for docs/developing.md. Run: node examples/faulty-shop.mjs [PORT]
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const PAGE = `<!doctype html><title>Red city bicycle</title><meta name="viewport" content="width=device-width">
<style>body { font-family: sans-serif } .sizes { width: 640px }</style>
<h1>Red city bicycle</h1>
<table class="sizes"><tr><th>Frame<th>Rider<tr><td>Medium<td>165 to 180 cm</table>
<label>Quantity <input id="quantity" type="number" value="1"></label> <button id="add">Add to basket</button>
<p id="said"></p><script src="/basket.js"></script>`;

const SCRIPT = `add.onclick = async () => {
  const body = JSON.stringify({ product: 'red-city-bicycle', quantity: quantity.value });
  const { basket } = await (await fetch('/api/basket', { method: 'POST', body })).json();
  said.textContent = 'In the basket: ' + basket.count;
};`;

const server = createServer(async (request, response) => {
  const send = (status, type, body) => response.writeHead(status, { 'content-type': type }).end(body);
  if (request.url === '/') return send(200, 'text/html', PAGE);
  if (request.url === '/basket.js') return send(200, 'text/javascript', SCRIPT);
  if (request.url !== '/api/basket') return send(404, 'text/plain', 'Not found');
  const { quantity } = (await json(request).catch(() => undefined)) ?? {};
  const valid = Number.isInteger(quantity);
  const answer = valid ? { basket: { count: quantity } } : { error: 'quantity must be a number' };
  send(valid ? 200 : 422, 'application/json', JSON.stringify(answer));
}).listen(Number(process.argv[2] ?? 4100), '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
