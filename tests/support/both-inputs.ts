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
    // An emulation lasts as long as its connection.
    let socket: WebSocket | undefined;
    stage.platform = async (platform) => {
      if (!platform) return socket?.terminate();
      const tabs = await (await fetch(`${stage.chromium.endpoint}/json`)).json();
      socket = new WebSocket(tabs.find(({ type }) => type === 'page').webSocketDebuggerUrl);
      await once(socket, 'open');
      socket.send(
        JSON.stringify({ id: 1, method: 'Emulation.setUserAgentOverride', params: { userAgent: 'Tests', platform } }),
      );
      await once(socket, 'message');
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
