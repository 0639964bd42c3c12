import './overview.css';
import {
  problemsOf,
  sum,
  useAlerts,
  useApplications,
  useStreams,
  type MeasuredApplication,
  type MeasuredStream,
} from '../api/status';
import { link } from '../shell/route';
import { brief, duration, rate } from '../ui/format';
import { Listing, type ListingColumn } from '../ui/Listing';
import { RefreshProblem } from '../ui/Notice';
import { Card, Figure, Page } from '../ui/Page';
import { RateTrend } from '../ui/RateTrend';
import { Alerts } from './Alerts';
import { StateBadge } from './StateBadge';
import { Welcome } from './Welcome';

type NamedSink = MeasuredApplication['outputs'][number] & { application: string };

/** Zero is quiet, and anything else stands out. */
function Faults({ count }: { count: number }) {
  return <span className={count ? 'bad' : 'muted'}>{brief(count)}</span>;
}

const APPLICATIONS: ListingColumn<MeasuredApplication>[] = [
  {
    title: 'Name',
    cell: (application) => (
      <>
        <a href={link('applications', application.name)}>{application.name}</a>
        <p className="problem">{problemsOf(application)[0]}</p>
      </>
    ),
  },
  { title: 'State', cell: (application) => <StateBadge application={application} /> },
  { title: 'Rows/s', className: 'number', cell: ({ rate }) => <RateTrend {...rate} /> },
  { title: 'Lag', className: 'number lag wide-only', cell: ({ lag_ms }) => duration(lag_ms) },
  { title: 'Errors', className: 'number', cell: ({ bad, late }) => <Faults count={bad + late} /> },
];

const STREAMS: ListingColumn<MeasuredStream>[] = [
  { title: 'Name', cell: ({ name }) => <a href={link('streams', name)}>{name}</a> },
  { title: 'Kept for', className: 'number wide-only', cell: (stream) => duration(stream.retention_seconds * 1000) },
  { title: 'Records/s', className: 'number', cell: ({ rate }) => <RateTrend {...rate} /> },
  { title: 'Since start', className: 'number', cell: ({ records }) => brief(records) },
];

const SINKS: ListingColumn<NamedSink>[] = [
  {
    title: 'Name',
    cell: ({ name, application, connector, problem, refused }) => (
      <>
        {name.toLowerCase()}
        <p className="muted small regular">
          <a href={link('applications', application)}>{application}</a> to {connector}
          {refused > 0 && <span className="bad"> · {brief(refused)} refused</span>}
        </p>
        <p className="problem">{problem}</p>
      </>
    ),
  },
  { title: 'Rows/s', className: 'number', cell: (sink) => rate(sink.rate.perSecond) },
  { title: 'Lag', className: 'number lag', cell: ({ lag_ms }) => duration(lag_ms) },
];

export function OverviewPage() {
  const { data: applications, error } = useApplications();
  const { data: allStreams } = useStreams();
  const { data: alerts } = useAlerts();
  if (!applications || !allStreams) {
    return (
      <Page title="Overview">
        <RefreshProblem error={error} />
      </Page>
    );
  }

  // An application's errors are on its own page.
  const streams = allStreams.filter(
    ({ name }) => name !== 'pumphouse_status' && !applications.some((each) => each.error_stream === name),
  );
  const streamList = streams.length > 0 && (
    <Card title="Streams">
      <Listing columns={STREAMS} items={streams} keyOf={({ name }) => name} />
    </Card>
  );
  if (!applications.length) {
    return (
      <Page title="Overview">
        <Welcome />
        {streamList}
      </Page>
    );
  }

  const running = applications.filter(({ state }) => state === 'RUNNING');
  const sinks = applications.flatMap(({ name, outputs }) => outputs.map((sink) => ({ ...sink, application: name })));
  const isMeasured = applications.some((each) => each.rate.perSecond !== null);
  return (
    <Page title="Overview">
      <RefreshProblem error={error} />
      <dl className="figures">
        <Figure label="Rows coming in">
          {rate(isMeasured ? sum(applications, (each) => each.rate.perSecond ?? 0) : null)}
          <small> a second</small>
        </Figure>
        <Figure label="Applications running">
          {running.length}
          <small> of {applications.length}</small>
        </Figure>
        <Figure label="Greatest lag">{duration(Math.max(0, ...running.map(({ lag_ms }) => lag_ms)))}</Figure>
        <Figure label="Alerts firing">
          <span className={alerts?.firing ? 'bad' : undefined}>{alerts ? brief(alerts.firing) : '–'}</span>
        </Figure>
      </dl>
      <div className="overview">
        <Card title="Applications">
          <Listing columns={APPLICATIONS} items={applications} keyOf={({ name }) => name} />
        </Card>
        <div className="stack">
          {alerts && <Alerts {...alerts} />}
          {sinks.length > 0 && (
            <Card title="Sinks">
              <Listing columns={SINKS} items={sinks} keyOf={({ application, name }) => `${application} ${name}`} />
            </Card>
          )}
        </div>
        {streamList}
      </div>
    </Page>
  );
}
