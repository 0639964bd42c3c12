import './application.css';
import { LayoutDashboard, SquareCode } from 'lucide-react';
import { useState } from 'react';
import { route } from '../api/http';
import { problemsOf, useAlerts, useApplications, type MeasuredApplication } from '../api/status';
import { useDashboards } from '../dashboards/dashboard';
import { Alerts } from '../overview/Alerts';
import { StateBadge } from '../overview/StateBadge';
import { LiveRows } from '../results/LiveRows';
import { link } from '../shell/route';
import { useIsAdmin } from '../shell/session';
import { counted, duration, rate } from '../ui/format';
import { Notice, RefreshProblem } from '../ui/Notice';
import { Card, Empty, Missing, Page } from '../ui/Page';
import { BadRows } from './BadRows';
import { Controls } from './Controls';
import { Graph, useGraph } from './Graph';

export function ApplicationPage({ name }: { name: string }) {
  const { data: applications, error, isFetchedAfterMount } = useApplications();
  const application = applications?.find((each) => each.name === name);
  if (application) return <Details application={application} />;
  if (applications && isFetchedAfterMount) return <Missing what={`application called ${name}`} />;
  return (
    <Page title={name}>
      <RefreshProblem error={error} />
    </Page>
  );
}

function Details({ application }: { application: MeasuredApplication }) {
  const { name, bad, late } = application;
  const { data: graph, error } = useGraph(name);
  const { data: alerts } = useAlerts(name);
  const hasDashboard = useDashboards().data?.some((dashboard) => dashboard.name === name);
  const isAdmin = useIsAdmin();
  const [chosen, choose] = useState<string>();
  const streams = graph?.edges.map(({ stream }) => stream) ?? [];
  const stream =
    streams.find((each) => each === chosen) ??
    streams.at(-1) ??
    graph?.nodes.find(({ kind }) => kind === 'source')?.name;

  return (
    <Page
      title={name}
      header={
        <>
          <StateBadge application={application} />
          <p className="muted small facts">
            {rate(application.rate.perSecond)} rows a second · lag {duration(application.lag_ms)} ·{' '}
            {counted(bad, 'bad row')} · {counted(late, 'late row')}
          </p>
          <div className="actions">
            {hasDashboard && (
              <a className="button" href={link('dashboards', name)}>
                <LayoutDashboard />
                Dashboard
              </a>
            )}
            {isAdmin && (
              <a className="button" href={link('editor', name)}>
                <SquareCode />
                Edit SQL
              </a>
            )}
            {isAdmin && <Controls application={application} />}
          </div>
        </>
      }
    >
      <RefreshProblem error={error} />
      {problemsOf(application).map((problem) => (
        <Notice key={problem} tone={application.state === 'WAITING' ? 'muted' : 'bad'}>
          {problem}
        </Notice>
      ))}
      {application.notices.map((notice) => (
        <Notice key={notice} tone="warn">
          {notice}
        </Notice>
      ))}
      <div className="flow">
        <Card title="Graph" header={<span className="muted small">Choose an edge to see its rows</span>}>
          {graph?.nodes.length ? (
            <Graph {...graph} selected={stream} onSelect={choose} />
          ) : (
            <Empty>{graph && 'The graph is known once the application has started.'}</Empty>
          )}
        </Card>
        <Card title={stream ? `Rows of ${stream.toLowerCase()}` : 'Rows'}>
          {stream && (
            <LiveRows
              key={stream}
              label={`Rows of ${stream}`}
              path={route`/applications/${name}/streams/${stream}/rows`}
            />
          )}
        </Card>
      </div>
      <BadRows application={name} />
      {alerts && alerts.firing > 0 && <Alerts {...alerts} />}
    </Page>
  );
}
