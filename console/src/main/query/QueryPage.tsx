import { useMutation, useQuery } from '@tanstack/react-query';
import { CircleStop, Download, Play, Table2 } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { requestBlob } from '../api/http';
import { useTables } from '../api/status';
import type { Relation, Table } from '../api/types';
import { PinButton } from '../dashboards/PinButton';
import { storeLanguage } from '../editor/language';
import { Relations } from '../editor/Relations';
import { SqlEditor } from '../editor/SqlEditor';
import { LookControls } from '../results/LookControls';
import { quoted, runSql } from '../results/result';
import { KINDS, ResultView, type Look } from '../results/ResultView';
import { download } from '../ui/download';
import { counted, duration } from '../ui/format';
import { Problem } from '../ui/Notice';
import { Empty, Page } from '../ui/Page';
import { Tabs } from '../ui/Tabs';
import { loadQuery, saveQuery, selectFrom } from './savedQuery';

const KIND_NAMES = { grid: 'Grid', chart: 'Chart', map: 'Map', number: 'Number' };
const FORMATS = [
  { name: 'CSV', file: 'query.csv', accept: 'text/csv' },
  { name: 'Parquet', file: 'query.parquet', accept: 'application/vnd.apache.parquet' },
];
const NO_COLUMNS: never[] = [];

function relationOf({ name, kind, columns }: Table): Relation {
  return {
    name,
    kind,
    sql: storeName(name),
    columns: columns.map((column) => ({ ...column, sql: storeName(column.name) })),
  };
}

/** The words that the store reserves, and that a table or a column is likely to be called. */
const RESERVED =
  /^(all|at|by|case|check|column|default|desc|end|from|group|limit|offset|order|table|to|user|when|window)$/;

function storeName(name: string): string {
  return /^[a-z_][a-z0-9_]*$/.test(name) && !RESERVED.test(name) ? name : quoted(name);
}

export function QueryPage() {
  const [saved] = useState(loadQuery);
  const [sql, setSql] = useState(saved?.sql ?? '');
  const [chosenLook, setLook] = useState<Look>(saved?.look ?? { kind: 'grid' });
  const [run, setRun] = useState(saved?.hasRun ? { sql, number: 0 } : undefined);
  useEffect(() => saveQuery({ sql, look: chosenLook, hasRun: run?.sql === sql }), [sql, chosenLook, run]);

  const { data: tables } = useTables();
  const relations = useMemo(() => tables?.map(relationOf) ?? [], [tables]);
  const answer = useQuery({
    queryKey: ['run', run],
    queryFn: async ({ signal }) => {
      const began = performance.now();
      return { result: await runSql(run?.sql ?? '', signal), millis: performance.now() - began };
    },
    enabled: run !== undefined,
    staleTime: Infinity,
    structuralSharing: false,
  });
  const saving = useMutation({
    mutationFn: async ({ file, accept }: (typeof FORMATS)[number]) =>
      download(file, await requestBlob('/sql', { body: { sql: run?.sql }, accept })),
  });

  function start(text: string) {
    saving.reset();
    setSql(text);
    if (text.trim()) setRun({ sql: text, number: (run?.number ?? 0) + 1 });
  }

  const { result, millis = 0 } = answer.data ?? {};
  const columns = result?.columns ?? NO_COLUMNS;
  const look = columns.some(({ name }) => name === chosenLook.value) ? chosenLook : { ...chosenLook, value: undefined };

  return (
    <Page
      title="Query"
      filling
      header={
        <div className="actions">
          {answer.isFetching && (
            <button onClick={() => setRun(undefined)}>
              <CircleStop />
              Stop
            </button>
          )}
          <button className="primary" title="Ctrl+Enter" onClick={() => start(sql)}>
            <Play />
            Run
          </button>
        </div>
      }
    >
      <div className="workbench">
        <div className="stack">
          <div className="card query-text">
            <SqlEditor
              label="SQL query"
              placeholder="SELECT … FROM a table or view"
              text={sql}
              onChange={setSql}
              onRun={start}
              language={storeLanguage}
              relations={relations}
            />
          </div>
          <section className="card growing" aria-label="Result" aria-busy={answer.isFetching}>
            {result && run && (
              <header>
                <Tabs
                  label="Show as"
                  tabs={KINDS.map((kind) => ({ value: kind, content: KIND_NAMES[kind] }))}
                  value={look.kind}
                  onChange={(kind) => setLook({ kind })}
                />
                <div className="actions">
                  <LookControls columns={columns} look={look} onChange={setLook} />
                  <PinButton panel={{ ...look, title: '', sql: run.sql }} />
                </div>
              </header>
            )}
            <Problem error={answer.error ?? saving.error} />
            {result ? (
              <>
                <ResultView label="Result" result={result} look={look} />
                <div className="result-footer">
                  <span role="status">
                    {result.more && 'The first '}
                    {counted(result.rows.length, 'row')} · {duration(millis)}
                  </span>
                  <span>
                    {FORMATS.map((format) => (
                      <button
                        key={format.name}
                        className="quiet"
                        aria-label={`Download ${format.name}`}
                        onClick={() => saving.mutate(format)}
                      >
                        <Download />
                        {format.name}
                      </button>
                    ))}
                  </span>
                </div>
              </>
            ) : answer.isFetching ? (
              <Empty>Running…</Empty>
            ) : (
              !answer.error && (
                <Empty Icon={Table2} title="Ask your tables a question">
                  Write a query and press Ctrl+Enter, or open a table from the list. The answer can be a grid, a chart
                  or a map.
                </Empty>
              )
            )}
          </section>
        </div>
        <Relations
          title="Tables"
          relations={relations}
          none={tables && 'An application makes tables with CREATE TABLE and CREATE MATERIALIZED VIEW.'}
          onOpen={(relation) => start(selectFrom(relation.sql))}
        />
      </div>
    </Page>
  );
}
