import { useQuery } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { EVERY } from '../api/cache';
import { ApiError, request, route } from '../api/http';
import type { Preview } from '../api/types';
import { LiveRows } from '../results/LiveRows';
import { brief, counted } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { Badge, Notice, RefreshProblem } from '../ui/Notice';
import { Empty } from '../ui/Page';
import { Tabs } from '../ui/Tabs';
import { shown } from './completion';
import type { Sample, Submission } from './draft';
import { base64Of } from './droppedFile';

export interface PreviewRun {
  number: number;
  submission: Submission;
  sample?: Sample;
}

const STATES = {
  LIVE: <Badge tone="good">Live</Badge>,
  ENDED: <Badge tone="bad">Ended</Badge>,
};

async function create({ submission, sample }: PreviewRun): Promise<Preview> {
  const file = sample && { source: sample.source, file: sample.file.name, content_base64: await base64Of(sample.file) };
  return request('/previews', { body: { ...submission, sample: file } });
}

/** Starts a preview, and another whenever the server has forgotten it, as after a restart. */
function usePreview(run: PreviewRun) {
  const id = useRef<string>(undefined);
  useEffect(
    () => () => {
      // The server removes it anyway, once nobody asks for it.
      if (id.current) request(route`/previews/${id.current}`, { method: 'DELETE' }).catch(() => undefined);
    },
    [],
  );
  return useQuery({
    queryKey: ['preview', run.number],
    queryFn: async () => {
      try {
        if (id.current) return await request<Preview>(route`/previews/${id.current}`);
      } catch (failure) {
        if (!(failure instanceof ApiError && failure.status === 404)) throw failure;
      }
      const preview = await create(run);
      id.current = preview.id;
      return preview;
    },
    refetchInterval: ({ state: { error } }) => (error instanceof ApiError && error.status < 500 ? false : EVERY.live),
  });
}

export function PreviewPane({ run, isStale, onClose }: { run: PreviewRun; isStale: boolean; onClose: () => void }) {
  const { data: preview, error } = usePreview(run);
  const [chosen, choose] = useState<string>();
  const streams = preview?.streams ?? [];
  const stream = streams.find(({ name }) => name === chosen) ?? streams.findLast(({ kind }) => kind !== 'errors');
  return (
    <section className="card growing preview" aria-label="Preview">
      <header>
        {stream ? (
          <Tabs
            label="Streams of the preview"
            value={stream.name}
            onChange={choose}
            tabs={streams.map((each) => ({
              value: each.name,
              content: (
                <>
                  {shown(each)}
                  <span className={each.kind === 'errors' && each.rows ? 'count bad' : 'count'}>
                    {brief(each.rows)}
                  </span>
                </>
              ),
            }))}
          />
        ) : (
          <h2>Preview</h2>
        )}
        <div className="actions">
          {isStale ? <Badge tone="warn">Edited since</Badge> : preview && STATES[preview.state]}
          <IconButton label="Close the preview" Icon={X} onClick={onClose} />
        </div>
      </header>
      <RefreshProblem error={error} />
      {preview?.problem && <Notice tone="bad">{preview.problem}</Notice>}
      {preview && preview.skipped_records > 0 && (
        <Notice tone="warn">
          To keep up, the preview has skipped {counted(preview.skipped_records, 'record')}, so its results are partial.
        </Notice>
      )}
      {preview && stream ? (
        <LiveRows
          key={`${preview.id} ${stream.name}`}
          label={`Rows of ${stream.name}`}
          note={stream.kind === 'view' ? 'as they go into the view' : undefined}
          path={route`/previews/${preview.id}/streams/${stream.name}/rows`}
        />
      ) : (
        !error && <Empty>Starting…</Empty>
      )}
    </section>
  );
}
