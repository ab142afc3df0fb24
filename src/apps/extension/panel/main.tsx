import flowsCss from '../../../ui/flows.css?raw';
import { watchInbox } from '../inbox';
import { migrateFlows } from '../storage/flows';
import { readSettings } from '../storage/settings';
import { mount } from '../ui/mount';
import { languageIn, WORDS } from '../ui/strings';
import { fromMenu } from './attachments';
import screensCss from './flows/screens.css?raw';
import { Panel } from './panel';
import css from './panel.css?raw';
import { SidePanel } from './side-panel';

async function start(): Promise<void> {
  const windowId = (await chrome.windows.getCurrent()).id as number;
  // `mount` explains settings that cannot be read.
  const settings = await readSettings().catch(() => undefined);
  if (!settings) return mount(() => null, css);
  migrateFlows();
  const host = new SidePanel(windowId, settings, WORDS[languageIn(settings)]);
  const { controller } = host;
  await controller.attempt(() => host.restore());
  await mount((props) => <Panel {...props} host={host} />, flowsCss + css + screensCss);
  watchInbox(windowId, (subject) => controller.attempt(async () => host.attach(await fromMenu(subject, host.t))));
}

void start();
