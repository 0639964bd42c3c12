import { useMutation } from '@tanstack/react-query';
import { Pin } from 'lucide-react';
import { useState } from 'react';
import type { DashboardEntry } from '../api/types';
import { go } from '../shell/route';
import { useIsAdmin } from '../shell/session';
import { Dialog } from '../ui/Dialog';
import { Problem } from '../ui/Notice';
import { loadDashboard, saveDashboard, useDashboards, type Dashboard, type Panel } from './dashboard';

export function PinButton({ panel }: { panel: Panel }) {
  const [isOpen, setOpen] = useState(false);
  if (!useIsAdmin()) return null;
  return (
    <>
      <button onClick={() => setOpen(true)}>
        <Pin />
        Pin
      </button>
      {isOpen && <PinDialog panel={panel} onClose={() => setOpen(false)} />}
    </>
  );
}

/** One that no dashboard has, made from a title. */
function freeName(title: string, taken: DashboardEntry[]): string {
  const stem =
    title
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-')
      .slice(0, 100) ?? 'dashboard';
  let name = stem;
  for (let number = 2; taken.some((entry) => entry.name === name); number++) name = `${stem}-${number}`;
  return name;
}

function PinDialog({ panel, onClose }: { panel: Panel; onClose: () => void }) {
  const { data: entries } = useDashboards();
  const [title, setTitle] = useState(panel.title);
  const [existing, setExisting] = useState('');
  const [newTitle, setNewTitle] = useState('My dashboard');
  const pin = useMutation({
    mutationFn: async (taken: DashboardEntry[]) => {
      const name = existing || freeName(newTitle, taken);
      const dashboard: Dashboard = existing ? await loadDashboard(name) : { version: 1, title: newTitle, panels: [] };
      await saveDashboard(name, { ...dashboard, panels: [...dashboard.panels, { ...panel, title }] });
      go('dashboards', name);
    },
  });
  return (
    <Dialog
      title="Pin to a dashboard"
      onClose={onClose}
      onSubmit={() => entries && pin.mutate(entries)}
      actions={
        <button className="primary" disabled={!entries || pin.isPending}>
          Pin
        </button>
      }
    >
      <label className="field">
        Title of the panel
        <input required value={title} onChange={(event) => setTitle(event.target.value)} />
      </label>
      <label className="field">
        Dashboard
        <select value={existing} onChange={(event) => setExisting(event.target.value)}>
          <option value="">A new one</option>
          {entries?.map((entry) => (
            <option key={entry.name} value={entry.name}>
              {entry.title}
            </option>
          ))}
        </select>
      </label>
      {!existing && (
        <label className="field">
          Its title
          <input required value={newTitle} onChange={(event) => setNewTitle(event.target.value)} />
        </label>
      )}
      <Problem error={pin.error} />
    </Dialog>
  );
}
