import { useQuery } from '@tanstack/react-query';
import { Play, Rocket, Undo2, X } from 'lucide-react';
import { useMemo, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { ApiError, request, route } from '../api/http';
import { useApplications } from '../api/status';
import type { Place, SqlFile } from '../api/types';
import { go } from '../shell/route';
import { useIsAdmin } from '../shell/session';
import { Menu } from '../ui/Menu';
import { Notice, RefreshProblem } from '../ui/Notice';
import { Missing, Page } from '../ui/Page';
import { Tabs } from '../ui/Tabs';
import { DeployDialog } from './DeployDialog';
import { forgetDraft, isBlank, isSame, useDraft, withPlainLines } from './draft';
import { DropZone, OpenFileButton } from './DropZone';
import { PreviewPane, type PreviewRun } from './PreviewPane';
import { Relations } from './Relations';
import { SqlEditor, type EditorHandle } from './SqlEditor';
import { TEMPLATES, withTemplate } from './templates';
import { useApplicationLanguage, useCheck } from './useCheck';
import { useDroppedFiles } from './useDroppedFiles';
import { Verdict } from './Verdict';

const BLANK: SqlFile[] = [{ file: 'application.sql', text: '' }];
const NEW = 'New application';
const PLACEHOLDER = `Write SQL, or pick a template.

Drop a sample file here to get
its CREATE SOURCE, or an AWS
definition to import it.`;

/** A deployed application's SQL, or else a new draft. */
export function EditorPage({ application }: { application?: string }) {
  const { data: deployed, error } = useQuery({
    queryKey: ['deployed', application],
    queryFn: async () => {
      if (application === undefined) return BLANK;
      const { sql } = await request<{ sql: SqlFile[] }>(route`/applications/${application}/sql`);
      return sql.map(({ file, text }) => ({ file, text: withPlainLines(text) }));
    },
  });
  if (deployed) return <Editor application={application} deployed={deployed} />;
  if (error instanceof ApiError && error.status === 404)
    return <Missing what={`application called ${String(application)}`} />;
  return (
    <Page title="Editor">
      <RefreshProblem error={error} />
    </Page>
  );
}

function Editor({ application, deployed }: { application?: string; deployed: SqlFile[] }) {
  const isAdmin = useIsAdmin();
  const { draft, setDraft, isStored } = useDraft(application, deployed);
  const { files, references, sample } = draft;
  const [chosenFile, chooseFile] = useState<string>();
  const current = Math.max(
    0,
    files.findIndex(({ file }) => file === chosenFile),
  );
  const { file = '', text = '' } = files[current] ?? {};
  const setText = (edited: string) =>
    setDraft((before) => ({ ...before, files: before.files.with(current, { file, text: edited }) }));

  const submission = useMemo(() => ({ name: application, sql: files, references }), [application, files, references]);
  const { check, isCurrent, error } = useCheck(submission, isAdmin);
  const diagnostics = useMemo(
    () => (isCurrent ? check.diagnostics.filter(({ place }) => place?.file === file) : undefined),
    [check, isCurrent, file],
  );
  const language = useApplicationLanguage();
  const dropped = useDroppedFiles(draft, setDraft, current);
  const editor = useRef<EditorHandle>(null);
  const [run, setRun] = useState<PreviewRun>();
  const [isDeploying, setDeploying] = useState(false);

  function preview() {
    if (isAdmin && !isBlank(files)) setRun({ number: performance.now(), submission, sample });
  }

  function goTo(place: Place) {
    flushSync(() => chooseFile(place.file));
    editor.current?.select(place.start, place.end);
  }

  const templates = TEMPLATES.map((template) => ({
    ...template,
    choose: () => {
      flushSync(() => setText(withTemplate(text, template, check.streams)));
      editor.current?.select(Infinity, Infinity);
    },
  }));

  const actions = (
    <div className="actions editor-actions">
      <Menu label="Templates" items={templates} disabled={!isCurrent && !check.streams.length && !isBlank(files)} />
      <OpenFileButton onFile={dropped.take} />
      <button title="Ctrl+Enter" disabled={isBlank(files)} onClick={preview}>
        <Play />
        Preview
      </button>
      <button className="primary" disabled={isBlank(files)} onClick={() => setDeploying(true)}>
        <Rocket />
        Deploy
      </button>
    </div>
  );

  return (
    <Page
      title="Editor"
      filling
      header={
        <>
          <ApplicationChoice application={application} />
          {application && !isSame(files, deployed) && (
            <button className="quiet" onClick={() => setDraft({ ...draft, files: deployed })}>
              <Undo2 />
              <span>
                Revert<span className="wide-only"> to deployed</span>
              </span>
            </button>
          )}
          {sample && (
            <button
              className="quiet"
              aria-label={`Stop using ${sample.file.name}`}
              onClick={() => setDraft({ ...draft, sample: undefined })}
            >
              {sample.file.name}
              <X />
            </button>
          )}
          {isAdmin && actions}
        </>
      }
    >
      {!isAdmin && (
        <Notice tone="muted">Your key may read this SQL. To check, preview or deploy takes an admin key.</Notice>
      )}
      {!isStored && (
        <Notice tone="warn">The browser’s storage is full, so this draft is lost if you leave the page.</Notice>
      )}
      {dropped.notice}
      <RefreshProblem error={error} />
      <DropZone onFile={(each) => isAdmin && dropped.take(each)}>
        <div className="card application-text">
          {files.length > 1 && (
            <header>
              <Tabs
                label="Files"
                tabs={files.map((each) => ({ value: each.file, content: each.file }))}
                value={file}
                onChange={chooseFile}
              />
            </header>
          )}
          <SqlEditor
            key={file}
            ref={editor}
            label="Application SQL"
            placeholder={PLACEHOLDER}
            {...{ text, language, diagnostics }}
            relations={check.streams}
            readOnly={!isAdmin}
            onChange={setText}
            onRun={preview}
          />
          {isAdmin && <Verdict check={check} onGo={goTo} />}
        </div>
        {isAdmin && (
          <Relations
            title="Streams"
            relations={check.streams}
            none="What the SQL declares is listed here, with its columns."
          />
        )}
      </DropZone>
      {run && (
        <PreviewPane
          key={run.number}
          run={run}
          isStale={!isSame(run.submission.sql, files)}
          onClose={() => setRun(undefined)}
        />
      )}
      {isDeploying && (
        <DeployDialog
          draft={draft}
          isNew={application === undefined}
          onRename={(name) => setDraft({ ...draft, name })}
          onClose={() => setDeploying(false)}
          onDeployed={() => {
            forgetDraft(application);
            go('applications', draft.name);
          }}
        />
      )}
    </Page>
  );
}

function ApplicationChoice({ application }: { application?: string }) {
  const deployed = useApplications().data ?? [];
  const items = [
    { label: NEW, detail: 'Your draft', choose: () => go('editor') },
    ...deployed.map(({ name }) => ({ label: name, choose: () => go('editor', name) })),
  ];
  return <Menu label={application ?? NEW} items={items} />;
}
