import type { Reply } from '../../session/reply';
import { escapeText } from '../../snapshot/format';
import { abortable } from '../../utils/waiting';
import type { ToolContext } from '../tool';
import type { DevInput } from '.';
import { devtoolsFor, filesFor } from './needs';

export async function pdf({ file }: DevInput<'pdf'>, context: ToolContext): Promise<Reply> {
  const { session, signal } = context;
  const devtools = await devtoolsFor('pdf', session);
  const save = await filesFor('pdf', context).prepare('pdf', file);
  await session.policy.checkRead(await (await session.tab()).top());
  const bytes = await abortable(devtools.printToPdf(), signal);
  const pages = new TextDecoder('latin1').decode(bytes).match(/\/Type \/Page\b/g)?.length;
  const path = await save(bytes);
  return {
    message: `Printed ${pages} ${pages === 1 ? 'page' : 'pages'} to ${escapeText(path)}`,
    data: { path, pages },
  };
}
