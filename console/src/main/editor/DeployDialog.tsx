import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { needsDiscard, request, route } from '../api/http';
import type { DeployReport } from '../api/types';
import { Dialog } from '../ui/Dialog';
import { counted, parseTime, utc } from '../ui/format';
import { Notice, Problem } from '../ui/Notice';
import { useSettled } from '../ui/useSettled';
import type { Draft } from './draft';

interface Props {
  draft: Draft;
  /** Whether the name is still to be chosen. */
  isNew: boolean;
  onRename: (name: string) => void;
  onDeployed: () => void;
  onClose: () => void;
}

interface Upload {
  unreadable: number;
  warnings: string[];
}

/** Shows what a deploy would do, and only then lets it be done. */
export function DeployDialog({ draft, isNew, onRename, onDeployed, onClose }: Props) {
  const { files, references, streams, sample } = draft;
  const name = useSettled(draft.name, 200);
  const [discard, setDiscard] = useState(false);
  const [sendsSample, setSendsSample] = useState(false);
  const send = (dryRun: boolean) =>
    request<DeployReport>(route`/applications/${name}`, {
      method: 'PUT',
      query: { dry_run: dryRun, keep_references: true, discard },
      body: { sql: files, references, streams },
    });
  const plan = useQuery({ queryKey: ['plan', name, discard], queryFn: () => send(true), enabled: name !== '' });
  const deploy = useMutation({
    mutationFn: async () => {
      await send(false);
      if (!sample || !sendsSample) return undefined;
      return request<Upload>(route`/streams/${sample.stream}/file`, {
        query: { file: sample.file.name },
        body: sample.file,
      });
    },
    onSuccess: (upload) => {
      if (!upload?.unreadable) onDeployed();
    },
  });
  const isReady = plan.isSuccess && name === draft.name && !deploy.isPending;
  // Only the deploy itself finds out that a sink cannot deliver its rows.
  const mayLoseRows = discard || needsDiscard('deploy', plan.error) || needsDiscard('deploy', deploy.error);

  if (deploy.data?.unreadable) {
    return (
      <Dialog title={`Deployed ${name}`} onClose={onDeployed}>
        <Notice tone="warn">
          {counted(deploy.data.unreadable, 'record')} of the sample could not be read, and did not go in.
          {deploy.data.warnings.map((warning) => `\n${warning}`)}
        </Notice>
      </Dialog>
    );
  }

  return (
    <Dialog
      title={isNew ? 'Deploy' : `Deploy ${name}`}
      onClose={onClose}
      onSubmit={() => isReady && deploy.mutate()}
      actions={
        <button className={discard ? 'danger' : 'primary'} disabled={!isReady}>
          {deploy.isPending ? 'Deploying…' : 'Deploy'}
        </button>
      }
    >
      {isNew && (
        <label className="field">
          Name of the application
          <input required spellCheck={false} value={draft.name} onChange={(event) => onRename(event.target.value)} />
        </label>
      )}
      {plan.isFetching && <p className="muted">Working out what would change…</p>}
      {plan.data && isNew && plan.data.outcome === 'updated' && (
        <Notice tone="warn">There is already an application called {name}. This replaces its SQL.</Notice>
      )}
      {plan.data && <Plan report={plan.data} />}
      {plan.data?.outcome === 'updated' && !mayLoseRows && <p className="muted small">No stored rows are lost.</p>}
      <Problem error={plan.error ?? deploy.error} />
      {mayLoseRows && (
        <label className="option">
          <input type="checkbox" checked={discard} onChange={(event) => setDiscard(event.target.checked)} />
          Discard the stored rows that cannot be kept, and the undelivered rows of what is removed
        </label>
      )}
      {sample && (
        <label className="option">
          <input type="checkbox" checked={sendsSample} onChange={(event) => setSendsSample(event.target.checked)} />
          Also put the records of {sample.file.name} in the stream {sample.stream}
        </label>
      )}
    </Dialog>
  );
}

function Plan({ report }: { report: DeployReport }) {
  const { outcome, kept, rebuilt, streams_created: created, warmed_from: from, warnings } = report;
  if (outcome === 'unchanged') return <p>Nothing has changed, so the application will not be interrupted.</p>;
  const source = from ? `from the log since ${utc(parseTime(from))} UTC` : 'from what the log still holds';
  const parts = [
    { title: 'Kept', detail: 'State goes on as it is', names: kept, tone: 'good' },
    { title: 'Rebuilt', detail: `State is made anew, ${source}`, names: rebuilt, tone: 'warn' },
    { title: 'New streams', detail: 'Durable, and open to producers and readers', names: created, tone: 'muted' },
  ];
  return (
    <>
      {outcome === 'created' && <p>This is a new application, so there is no state to keep or to rebuild.</p>}
      {outcome === 'updated' && !kept.length && !rebuilt.length && <p>There is no state to keep or to rebuild.</p>}
      {parts
        .filter(({ names }) => names.length)
        .map(({ title, detail, names, tone }) => (
          <section key={title} className="plan" aria-label={title}>
            <h3>
              {title} <span className="muted small">{detail}</span>
            </h3>
            <ul>
              {names.map((name) => (
                <li key={name} className={`badge ${tone}`}>
                  {name}
                </li>
              ))}
            </ul>
          </section>
        ))}
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </>
  );
}
