import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Row } from '../../../../flows/batch';
import { type Flow, variablesOf, withoutPasswords } from '../../../../flows/flow';
import { Button, IconButton, STRINGS } from '../../../../ui';
import { FileButton } from '../../../../ui/buttons';
import { Problem } from '../../../../ui/chat';
import { Icon } from '../../../../ui/icons';
import type { Words } from '../../ui/strings';
import { type ScreenProps, TwiceButton } from './parts';
import { RowRun } from './row-run';

const BACK = 'M15 6l-6 6 6 6';
const STATUSES = ['done', 'failed', 'unknown'] as const;
const ENCODINGS = ['utf-8', 'gbk', 'big5', 'shift_jis', 'windows-1250', 'windows-1251', 'windows-1252', 'utf-16le'];
const MOST_LISTED = 20;

interface PartProps {
  job: RowRun;
  t: Words['rows'];
  flow: Flow;
  attempt(work: () => unknown): Promise<void>;
}

const valuesOf = (values: Row['values'] = {}, flow: Flow): string =>
  Object.values(withoutPasswords(flow, values)).join(' · ');

export function RowsScreen({ host, language, t: words, flow, onClose }: ScreenProps & { flow: Flow }): JSX.Element {
  const { controller } = host;
  const { problem, question } = controller.state;
  const t = words.rows;
  const [job] = useState(() => new RowRun(host, flow));
  const attempt = (work: () => unknown): Promise<void> => controller.attempt(work).then(() => controller.update());
  const parts = { job, t, attempt, flow };
  return (
    <>
      <div class="header rows">
        <IconButton path={BACK} label={t.back} disabled={Boolean(job.running)} onClick={onClose} />
        <h1 class="spacer cut">{flow.task}</h1>
      </div>
      <div class="log screen">
        <Choices {...parts} />
        {job.refusal && !job.running && (
          <div class="error" role="alert">
            <Icon name="alert" />
            <div>
              <p>{job.data ? t.otherRun : t.unusable}</p>
              {!job.data && <p lang="en">{job.refusal}</p>}
            </div>
          </div>
        )}
        <Changes {...parts} />
        <Progress {...parts} />
        {question && (
          <section class="warning" role="alert">
            <p>{question.text}</p>
            <div class="buttons">
              {question.choices?.map(({ value, label }, index) => (
                <Button primary={!index} label={label} onClick={() => question.onAnswer(value)} />
              ))}
            </div>
          </section>
        )}
        <Problem problem={problem} t={STRINGS[language]} />
      </div>
      <Controls {...parts} />
    </>
  );
}

function Choices({ job, t, attempt, flow }: PartProps): JSX.Element {
  const set = (change: (value: string) => void) => (event: Event) => {
    change((event.currentTarget as HTMLInputElement).value);
    void attempt(() => job.read());
  };
  const fields = (passwords: boolean): JSX.Element[] =>
    variablesOf(flow)
      .filter(({ password }) => password === passwords)
      .map(({ name }) => (
        <label>
          {name}
          <input
            type={(passwords ? 'password' : 'text') as 'text'}
            autocomplete="off"
            placeholder={t.fromFile}
            onChange={set((value) => Object.assign(job.shared, { [name]: value }))}
          />
        </label>
      ));
  const isWorkbook = /\.xlsx$/i.test(job.file?.name ?? '');
  return (
    <fieldset disabled={Boolean(job.running)}>
      <p class="notice">{t.hint}</p>
      <div class="buttons">
        <FileButton label={t.choose} accept=".csv,.tsv,.txt,.xlsx" onFile={(file) => attempt(() => job.choose(file))} />
        <Button icon="download" label={t.template} onClick={() => attempt(() => job.downloadTemplate())} />
      </div>
      {fields(true)}
      <details open={job.refusal ? true : undefined}>
        <summary>{t.shared}</summary>
        {fields(false)}
      </details>
      {isWorkbook && (job.refusal || job.sheet) && (
        <label>
          {t.sheet}
          <input defaultValue={job.sheet} onChange={set((sheet) => Object.assign(job, { sheet }))} />
        </label>
      )}
      {job.file && !isWorkbook && (job.refusal || job.encoding) && (
        <label>
          {t.encoding}
          <select value={job.encoding || 'utf-8'} onChange={set((encoding) => Object.assign(job, { encoding }))}>
            {ENCODINGS.map((name) => (
              <option>{name}</option>
            ))}
          </select>
        </label>
      )}
    </fieldset>
  );
}

function Changes({ job, t, attempt, flow }: PartProps): JSX.Element | null {
  const changes = job.changed ? [] : (job.batch?.changes ?? []);
  if (!changes.length) return null;
  const answer = (changed: RowRun['changed']) => () => attempt(() => Object.assign(job, { changed }).read());
  return (
    <section class="warning" role="alert">
      <p>{t.changed(changes.length)}</p>
      {changes.slice(0, 3).map(({ was, now }) => (
        <p class="hint">{[was.values, now?.values].flatMap((values) => valuesOf(values, flow) || []).join(' → ')}</p>
      ))}
      <div class="buttons">
        <Button label={t.fresh} onClick={answer('new')} />
        <Button label={t.same} onClick={answer('same')} />
      </div>
    </section>
  );
}

function Progress({ job, t, attempt, flow }: PartProps): JSX.Element | null {
  const { batch, data, file, running } = job;
  if (!batch || !data) return null;
  const total = data.rows.length;
  const ended = STATUSES.reduce((sum, status) => sum + job.having(status).length, 0);
  const doubtful = [...job.having('unknown'), ...job.having('failed')].sort((a, b) => a.number - b.number);
  return (
    <section>
      <h2 class="cut">{file?.name}</h2>
      <p class="notice">{running || ended === total ? t.progress(ended, total) : t.found(total, ended)}</p>
      <progress max={total} value={ended} aria-label={t.progress(ended, total)} />
      <p class="buttons" role="status">
        {STATUSES.filter((status) => job.having(status).length).map((status) => (
          <span class={`tally ${status}`}>{`${t.status[status]} ${job.having(status).length}`}</span>
        ))}
      </p>
      {job.having('unknown').length > 0 && <p class="warning">{t.check}</p>}
      {doubtful.slice(0, MOST_LISTED).map((row) => {
        const { status = 'unknown', message } = batch.resultOf(row) ?? {};
        return (
          <details key={row.number}>
            <summary class="cut">
              <span class={`tally ${status}`}>{t.status[status]}</span> {t.row(row.number)} ·{' '}
              {valuesOf(row.values, flow)}
            </summary>
            <p class="hint" lang="en">
              {message}
            </p>
          </details>
        );
      })}
      {doubtful.length > MOST_LISTED && <p class="notice">{t.more(doubtful.length - MOST_LISTED)}</p>}
      {ended > 0 && !running && (
        <Button icon="download" label={t.results} onClick={() => attempt(() => job.downloadResults())} />
      )}
    </section>
  );
}

function Controls({ job, t, attempt }: PartProps): JSX.Element | null {
  const { batch, data, running } = job;
  if (running) {
    const { aborted } = running.stopping.signal;
    return (
      <div class="screen-bar">
        <Icon name="spinner" />
        <span class="spacer hint">{aborted ? t.stopping : running.row && t.row(running.row.number)}</span>
        <Button
          icon="stop"
          label={aborted ? t.stopNow : t.stop}
          onClick={({ detail }) => detail < 2 && attempt(() => job.stop())}
        />
      </div>
    );
  }
  if (!data || (batch?.changes.length && !job.changed)) return null;
  const [left, failed] = [batch?.queue.length ?? 0, job.having('failed').length];
  const begun = left < data.rows.length;
  return (
    <div class="screen-bar buttons">
      {left > 0 && (
        <Button
          primary
          icon="play"
          label={begun ? t.resume(left) : t.run(left)}
          onClick={() => attempt(() => job.run())}
        />
      )}
      {!left && failed > 0 && (
        <Button icon="retry" label={t.retry(failed)} onClick={() => attempt(() => job.run({ retry: ['failed'] }))} />
      )}
      {begun && (
        <TwiceButton
          label={t.restart}
          again={t.reallyRestart}
          onClick={() => attempt(() => job.run({ restart: true }))}
        />
      )}
    </div>
  );
}
