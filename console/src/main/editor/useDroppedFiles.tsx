import { useMutation } from '@tanstack/react-query';
import { useState, type Dispatch, type SetStateAction } from 'react';
import type { ImportedApplication } from '../api/types';
import { Notice } from '../ui/Notice';
import { withPlainLines, type Draft } from './draft';
import { interpret, type Dropped } from './droppedFile';
import { appended } from './templates';

/** Takes files into the draft's file number `current`, and has a notice that says what became of the last one. */
export function useDroppedFiles(draft: Draft, setDraft: Dispatch<SetStateAction<Draft>>, current: number) {
  const [imported, setImported] = useState<ImportedApplication>();

  function edit(change: (text: string) => string, name: string, more: Partial<Draft> = {}) {
    setDraft((before) => ({
      ...before,
      name: before.name || name.toLowerCase(),
      files: before.files.map((file, index) => (index === current ? { ...file, text: change(file.text) } : file)),
      ...more,
    }));
  }

  function adopt(application: ImportedApplication | undefined) {
    setImported(application);
    if (!application) return;
    edit(() => withPlainLines(application.sql), application.name, { streams: application.streams, sample: undefined });
  }

  function take(dropped: Dropped, file: File) {
    if (dropped.kind === 'sql') {
      edit((text) => appended(text, dropped.text), file.name.replace(/\.sql$/i, ''));
    } else if (dropped.kind === 'sample') {
      const { sample, sql } = dropped;
      const isDeclared = (text: string) =>
        text
          .match(/(?<=CREATE\s+SOURCE\s+"?)[^\s"(]+/gi)
          ?.some((name) => name.toLowerCase() === sample.source.toLowerCase());
      edit((text) => (isDeclared(text) ? text : appended(text, sql)), sample.source, { sample });
    } else if (dropped.kind === 'reference') {
      const { reference } = dropped;
      setDraft((before) => ({
        ...before,
        references: [...before.references.filter(({ table }) => table !== reference.table), reference],
      }));
    } else {
      adopt(dropped.applications[0]);
    }
  }

  const drop = useMutation({
    mutationFn: async (file: File) => {
      const dropped = await interpret(file, draft.files.map(({ text }) => text).join(';'));
      take(dropped, file);
      return dropped;
    },
  });

  const { data: last, reset: close } = drop;
  const file = drop.variables?.name;
  const notice = drop.error ? (
    <Notice tone="bad" onClose={close}>
      {drop.error.message}
    </Notice>
  ) : last?.kind === 'sample' ? (
    <Notice tone="good" onClose={close}>
      A preview now starts with {last.isCut && 'the first 8 MB of '}
      {file}. Add a template or a query of your own.
    </Notice>
  ) : last?.kind === 'reference' ? (
    <Notice tone="good" onClose={close}>
      {file} will be the rows of {last.reference.table}.
    </Notice>
  ) : last?.kind === 'definition' ? (
    <Notice tone={imported?.warnings.length ? 'warn' : 'good'} onClose={close}>
      Imported {imported?.name ?? 'nothing'} from {file}. Undo brings back what was here.
      {imported?.warnings.map((warning) => `\n${warning}`)}
      {last.applications
        .filter((application) => application !== imported)
        .map((application) => (
          <p key={application.name}>
            <button onClick={() => adopt(application)}>Import {application.name} instead</button>
          </p>
        ))}
    </Notice>
  ) : null;

  return { take: drop.mutate, notice };
}
