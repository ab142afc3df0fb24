import { once } from 'node:events';
import { beforeAll, describe } from 'vitest';
import WebSocket from 'ws';
import { useVisitor } from './in-page';
import { useStage } from './stage';

/**
 * Runs `define(stage, real)` with a debugger's input and with the script tag's. `stage` is as `useStage` gives it, and
 * `stage.platform(name)` sets the browser's platform until it is called with ''.
 */
export function withBothInputs(define, flags = []) {
  describe('real input', () => {
    const stage = useStage(flags);
    // An emulation ends when any connection to its tab does, so meanwhile `evaluate` uses the same one.
    let socket: WebSocket | undefined;
    const send = async (method, params) => {
      socket.send(JSON.stringify({ id: 1, method, params }));
      return JSON.parse((await once(socket, 'message'))[0]).result;
    };
    stage.platform = async (platform) => {
      stage.evaluate = stage.chromium.evaluate;
      if (!platform) return socket?.terminate();
      const tabs = await (await fetch(`${stage.chromium.endpoint}/json`)).json();
      socket = new WebSocket(tabs.find(({ type }) => type === 'page').webSocketDebuggerUrl);
      await once(socket, 'open');
      await send('Emulation.setUserAgentOverride', { userAgent: 'Tests', platform });
      stage.evaluate = async (expression) =>
        (await send('Runtime.evaluate', { expression, returnByValue: true })).result.value;
    };
    define(stage, true);
  });
  describe('script-made input', () => {
    const visitor = useVisitor();
    const stage = {};
    beforeAll(() => {
      const { tools, site, evaluate, send } = visitor;
      const open = (html) => visitor.open(html).then(() => tools.ok('take_snapshot'));
      const platform = (platform) =>
        send('Emulation.setUserAgentOverride', { userAgent: platform && 'Tests', platform });
      Object.assign(stage, tools, { site, evaluate, open, platform });
    });
    define(stage, false);
  });
}
