import type { JSX } from 'preact';
import { Button } from '../../../ui';
import { VERDICTS } from '../approval';
import { mount, type PageProps, Prose } from '../ui/mount';
import css from './approve.css?raw';

const { channel = '', client = '', origin = '' } = Object.fromEntries(new URLSearchParams(location.search));

function Approve({ t }: PageProps): JSX.Element {
  return (
    <main>
      <h1>{t.sites.askTitle}</h1>
      <p>
        <Prose text={t.sites.askFor(client, origin)} />
      </p>
      <div class="choices">
        {VERDICTS.map((verdict, index) => (
          <Button
            primary={!index}
            label={t.sites[verdict]}
            onClick={() => new BroadcastChannel(channel).postMessage(verdict)}
          />
        ))}
      </div>
    </main>
  );
}

// The question dies with the service worker that put it.
chrome.runtime.connect().onDisconnect.addListener(() => window.close());
void mount(Approve, css);
