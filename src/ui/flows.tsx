import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type Flow, type Variable, variablesOf } from '../flows/flow';
import { messageOf } from '../utils/errors';
import { Button, FileButton } from './buttons';
import { DeleteButton } from './delete-button';
import { describeFlowStep } from './describe';
import type { FlowStore } from './flow-store';
import { Icon, IconButton } from './icons';
import { saveToDownloads } from './save-file';
import type { Strings } from './strings';

export interface FlowListProps {
  store: FlowStore;
  t: Strings;
  /** Stands beside Replay. */
  action?(flow: Flow): JSX.Element | false;
  onReplay(flow: Flow, variables: Record<string, string>): void;
}

/** The saved flows, each with a form for its variables. */
export function FlowList({ store, t, action, onReplay }: FlowListProps): JSX.Element {
  const read = (problem?: string): { flows: Flow[]; problem?: string } => {
    try {
      return { flows: store.list(), problem };
    } catch (error) {
      return { flows: [], problem: messageOf(error) };
    }
  };
  const [{ flows, problem }, setShown] = useState(read);
  const attempt = async (work: () => unknown): Promise<void> => {
    try {
      await work();
      setShown(read());
    } catch (error) {
      setShown(read(messageOf(error)));
    }
  };
  const open = async (file: File): Promise<void> => {
    const { parseFlow } = await import('../flows/file');
    const flow = parseFlow(await file.text(), file.name);
    store.add({ ...flow, task: flow.task ?? file.name.replace(/\.ya?ml$/i, '') });
  };
  return (
    <section class="log flows" aria-label={t.flow.list}>
      <h2>{t.flow.list}</h2>
      <p class="notice">{flows.length ? t.flow.hint : t.flow.none}</p>
      {problem && (
        <p class="error" role="alert">
          {problem}
        </p>
      )}
      {flows.map((flow, index) => (
        <details key={JSON.stringify(flow)} class="flow" open={index === 0}>
          <summary>
            <span>
              {flow.task}
              <small>{t.steps(flow.steps.length)}</small>
            </span>
            <Icon name="chevron" />
          </summary>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              onReplay(flow, Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>);
            }}
          >
            {variablesOf(flow).map((variable) => (
              <Field {...variable} />
            ))}
            <div class="composer-bar">
              <Button type="submit" primary icon="play" label={t.flow.replay} />
              {action?.(flow)}
              <span class="spacer" />
              <DeleteButton label={t.flow.remove} t={t} onDelete={() => attempt(() => store.remove(flow))}>
                <IconButton name="download" label={t.flow.download} onClick={() => attempt(() => download(flow))} />
              </DeleteButton>
            </div>
            <ol>
              {flow.steps.map((step) => (
                <li>{describeFlowStep(step, t)}</li>
              ))}
            </ol>
          </form>
        </details>
      ))}
      <FileButton label={t.flow.open} accept=".yaml,.yml" onFile={(file) => attempt(() => open(file))} />
    </section>
  );
}

function Field({ name, value, password }: Variable): JSX.Element {
  const shared = { name, defaultValue: value, autocomplete: 'off', required: value === undefined };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: either branch is a control
    <label>
      {name.replaceAll('_', ' ')}
      {value?.includes('\n') ? (
        <textarea {...shared} />
      ) : (
        <input {...shared} type={(password ? 'password' : 'text') as 'text'} />
      )}
    </label>
  );
}

async function download(flow: Flow): Promise<void> {
  const { stringifyFlow } = await import('../flows/file');
  const name = (flow.task?.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['flow']).slice(0, 6).join('-').slice(0, 60);
  await saveToDownloads({ name: `${name}.yaml`, text: stringifyFlow(flow) });
}
