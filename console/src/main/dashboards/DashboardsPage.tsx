import './dashboards.css';
import { useMutation } from '@tanstack/react-query';
import { ChevronLeft, ChevronRight, Download, LayoutDashboard, MoveHorizontal, Pencil, Trash2, X } from 'lucide-react';
import { useState } from 'react';
import { cache } from '../api/cache';
import { request, route } from '../api/http';
import type { DashboardEntry } from '../api/types';
import { go, link } from '../shell/route';
import { useIsAdmin } from '../shell/session';
import { Dialog } from '../ui/Dialog';
import { download } from '../ui/download';
import { IconButton } from '../ui/IconButton';
import { Problem, RefreshProblem } from '../ui/Notice';
import { Empty, Missing, Page, Siblings } from '../ui/Page';
import { saveDashboard, useDashboard, useDashboards, type Dashboard, type Panel } from './dashboard';
import { PanelCard, sizeOf } from './PanelCard';

export function DashboardsPage({ name }: { name?: string }) {
  const { data: entries, error } = useDashboards();
  const entry = name ? entries?.find((each) => each.name === name) : entries?.[0];
  if (entries && entry) return <DashboardPage key={entry.name} name={entry.name} entries={entries} />;
  if (entries && name) return <Missing what={`dashboard called ${name}`} />;
  return (
    <Page title="Dashboards" filling>
      <RefreshProblem error={error} />
      {entries && (
        <div className="card growing">
          <Empty Icon={LayoutDashboard} title="No dashboards yet">
            Run a <a href={link('query')}>query</a> and pin it, or put a dashboard.json in an application’s folder.
          </Empty>
        </div>
      )}
    </Page>
  );
}

/** Each panel has an identity while it is arranged, so that it keeps its rows and the focus as it moves. */
type Arrangement = { id: number; panel: Panel }[];

function DashboardPage({ name, entries }: { name: string; entries: DashboardEntry[] }) {
  const { data: dashboard, error } = useDashboard(name);
  const isAdmin = useIsAdmin();
  const [arrangement, setArrangement] = useState<Arrangement>();
  const [isDeleting, setDeleting] = useState(false);
  const panels = arrangement ?? dashboard?.panels.map((panel, id) => ({ id, panel })) ?? [];
  const save = useMutation({
    mutationFn: (stored: Dashboard) => saveDashboard(name, { ...stored, panels: panels.map(({ panel }) => panel) }),
    onSuccess: () => setArrangement(undefined),
  });
  const file = () => new Blob([JSON.stringify(dashboard, null, 2), '\n'], { type: 'application/json' });

  const actions = arrangement ? (
    <>
      <IconButton label="Delete this dashboard" Icon={Trash2} onClick={() => setDeleting(true)} />
      <button onClick={() => setArrangement(undefined)}>Cancel</button>
      <button className="primary" onClick={() => dashboard && save.mutate(dashboard)}>
        Save
      </button>
    </>
  ) : (
    <>
      <IconButton
        label="Download as dashboard.json"
        Icon={Download}
        onClick={() => download('dashboard.json', file())}
      />
      {isAdmin && (
        <button onClick={() => setArrangement(panels)}>
          <Pencil />
          Arrange
        </button>
      )}
    </>
  );

  return (
    <Page
      title="Dashboards"
      header={
        <>
          <Siblings label="Dashboards" page="dashboards" current={name} items={entries} />
          {dashboard && <div className="actions">{actions}</div>}
        </>
      }
    >
      <RefreshProblem error={error} />
      <Problem error={save.error} />
      {dashboard && !panels.length && <Empty>This dashboard has no panels.</Empty>}
      <div className="panels">
        {panels.map(({ id, panel }, index) => (
          <PanelCard
            key={id}
            panel={panel}
            tools={arrangement && <Tools arrangement={arrangement} index={index} onChange={setArrangement} />}
          />
        ))}
      </div>
      {isDeleting && <DeleteDialog name={name} title={dashboard?.title ?? name} onClose={() => setDeleting(false)} />}
    </Page>
  );
}

function Tools({
  arrangement,
  index,
  onChange,
}: {
  arrangement: Arrangement;
  index: number;
  onChange: (next: Arrangement) => void;
}) {
  const item = arrangement[index];
  if (!item) return null;
  const others = arrangement.toSpliced(index, 1);
  const move = (by: number) => onChange(others.toSpliced(Math.max(0, index + by), 0, item));
  const width = (sizeOf(item.panel).width % 4) + 1;
  return (
    <>
      <IconButton label="Move earlier" Icon={ChevronLeft} onClick={() => move(-1)} />
      <IconButton label="Move later" Icon={ChevronRight} onClick={() => move(1)} />
      <IconButton
        label="Change the width"
        Icon={MoveHorizontal}
        onClick={() => onChange(arrangement.with(index, { ...item, panel: { ...item.panel, width } }))}
      />
      <IconButton label="Remove" Icon={X} onClick={() => onChange(others)} />
    </>
  );
}

function DeleteDialog({ name, title, onClose }: { name: string; title: string; onClose: () => void }) {
  const deletion = useMutation({
    mutationFn: async () => {
      await request(route`/dashboards/${name}`, { method: 'DELETE' });
      await cache.invalidateQueries({ queryKey: ['dashboards'], exact: true });
      go('dashboards');
    },
  });
  return (
    <Dialog
      title={`Delete ${title}?`}
      onClose={onClose}
      onSubmit={() => deletion.mutate()}
      actions={<button className="danger">Delete</button>}
    >
      <p>Its panels go with it. No table is touched.</p>
      <Problem error={deletion.error} />
    </Dialog>
  );
}
