import { afterAll, afterEach, beforeAll, vi } from 'vitest';
import { Pagehand } from '../../src/apps/library/pagehand';
import { startChromium } from './chromium';
import { testEnvironment } from './mcp';
import { startModel } from './model';
import { serve } from './site';
import { userOf } from './user';

/**
 * One Chromium and two sites for a test file, and for each test the library with its own options. `foreign.hits`
 * lists the requests that the second site got. Each test starts on an empty page, which costs a new renderer: a file
 * whose tests all begin by navigating does without, with `blank: false`.
 */
export function useLibrary(browserArgs = [], { blank = true } = {}) {
  const stage = {};
  const opened = [];
  beforeAll(async () => {
    globalThis.AI_SDK_LOG_WARNINGS = false;
    vi.stubEnv('PAGEHAND_HOME', testEnvironment().PAGEHAND_HOME);
    const [site, other, chromium] = await Promise.all([serve(), serve(), startChromium(browserArgs)]);
    const foreign = {
      origin: other.other,
      hits: [],
      close: other.close,
      page(html, path = `/${crypto.randomUUID()}`) {
        other.route(path, (request, response) => {
          foreign.hits.push(request.url);
          response.writeHead(200, { 'content-type': 'text/html' }).end(`<!doctype html>${html}`);
        });
        return other.other + path;
      },
    };
    Object.assign(stage, { site, foreign, chromium, evaluate: chromium.evaluate });
  });
  stage.start = (options = {}) => {
    const pagehand = new Pagehand({ cdp: stage.chromium.endpoint, ...options });
    opened.push(pagehand);
    return { pagehand, ...userOf(pagehand) };
  };
  stage.model = async (...script) => {
    const model = await startModel(...script);
    opened.push(model);
    return model;
  };
  afterEach(async () => {
    for (const each of opened.splice(0)) await each.close();
    const { targetInfo: first } = await stage.chromium.send('Target.getTargetInfo');
    // A tab takes a while to close, and the next test must not start in it.
    await vi.waitUntil(async () => {
      const targets = await (await fetch(`${stage.chromium.endpoint}/json`)).json();
      const others = targets.filter(({ id, type }) => type === 'page' && id !== first.targetId);
      for (const { id } of others) await fetch(`${stage.chromium.endpoint}/json/close/${id}`);
      return !others.length;
    }, 20_000);
    if (blank) await stage.chromium.send('Page.navigate', { url: 'about:blank' });
    stage.foreign.hits.length = 0;
  });
  afterAll(async () => {
    await stage.chromium?.close();
    stage.site?.close();
    stage.foreign?.close();
    vi.unstubAllEnvs();
  });
  return stage;
}
