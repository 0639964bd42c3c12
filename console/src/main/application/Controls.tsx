import { useMutation } from '@tanstack/react-query';
import { CircleStop, Play, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { cache } from '../api/cache';
import { needsDiscard, request, route } from '../api/http';
import type { Application } from '../api/types';
import { go } from '../shell/route';
import { Dialog } from '../ui/Dialog';
import { IconButton } from '../ui/IconButton';
import { Problem } from '../ui/Notice';

/** Start, stop and drop. */
export function Controls({ application }: { application: Application }) {
  const [isDropping, setDropping] = useState(false);
  const isStopped = application.state === 'STOPPED';
  const toggle = useMutation({
    mutationFn: () =>
      request(route`/applications/${application.name}/${isStopped ? 'start' : 'stop'}`, { method: 'POST' }),
    onSuccess: () => cache.invalidateQueries({ queryKey: ['applications'] }),
  });
  return (
    <>
      <button onClick={() => !toggle.isPending && toggle.mutate()}>
        {isStopped ? <Play /> : <CircleStop />}
        {isStopped ? 'Start' : 'Stop'}
      </button>
      <IconButton label="Drop this application" Icon={Trash2} onClick={() => setDropping(true)} />
      {toggle.error && (
        <Dialog title={isStopped ? 'It did not start' : 'It did not stop'} onClose={toggle.reset}>
          <Problem error={toggle.error} />
        </Dialog>
      )}
      {isDropping && <DropDialog application={application} onClose={() => setDropping(false)} />}
    </>
  );
}

function DropDialog({ application: { name, tables }, onClose }: { application: Application; onClose: () => void }) {
  const [discard, setDiscard] = useState(false);
  const drop = useMutation({
    mutationFn: () => request(route`/applications/${name}`, { method: 'DELETE', query: { discard } }),
    onSuccess: () => go(''),
  });
  const stored = tables?.names.join(', ');
  return (
    <Dialog
      title={`Drop ${name}?`}
      onClose={onClose}
      onSubmit={() => drop.mutate()}
      actions={<button className="danger">Drop</button>}
    >
      <p>Its SQL, state and dashboard are removed for good. The streams that it reads stay.</p>
      {(Boolean(stored) || discard || needsDiscard('drop', drop.error)) && (
        <label className="option">
          <input type="checkbox" checked={discard} onChange={(event) => setDiscard(event.target.checked)} />
          Discard {stored && `the stored rows of ${stored}, and `}any undelivered rows
        </label>
      )}
      <Problem error={drop.error} />
    </Dialog>
  );
}
