import { route } from '../api/http';
import { useStreams } from '../api/status';
import { LiveRows } from '../results/LiveRows';
import { counted, duration, rate } from '../ui/format';
import { Card, Missing, Page } from '../ui/Page';

/** A durable stream's newest records, as they were sent. */
export function StreamPage({ name }: { name: string }) {
  const { data: streams } = useStreams();
  const stream = streams?.find((each) => each.name === name);
  if (streams && !stream) return <Missing what={`stream called ${name}`} />;
  return (
    <Page
      title={name}
      filling
      header={
        stream && (
          <p className="muted">
            {counted(stream.shards, 'shard')} · kept for {duration(stream.retention_seconds * 1000)} ·{' '}
            {rate(stream.rate.perSecond)} records a second
          </p>
        )
      }
    >
      <Card title="Records" className="growing">
        <LiveRows label={`Records of ${name}`} path={route`/streams/${name}/recent`} />
      </Card>
    </Page>
  );
}
