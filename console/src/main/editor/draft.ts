/** An application as it stands in the editor. */
import { useEffect, useState } from 'react';
import type { SqlFile } from '../api/types';

export interface Reference {
  table: string;
  file: string;
  content_base64: string;
}

export interface Sample {
  file: File;
  source: string;
  stream: string;
}

export interface Draft {
  name: string;
  files: SqlFile[];
  /** Durable streams that an imported definition declares. */
  streams: object[];
  references: Reference[];
  sample?: Sample;
}

/** What the server is given to check, preview or deploy. */
export interface Submission {
  name?: string;
  sql: SqlFile[];
  references: Reference[];
}

/** The editor counts a line's end as one character, and so must the server. */
export function withPlainLines(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

export function isBlank(files: SqlFile[]): boolean {
  return files.every(({ text }) => !text.trim());
}

export function isSame(files: SqlFile[], others: SqlFile[]): boolean {
  return JSON.stringify(files) === JSON.stringify(others);
}

function keyOf(application: string | undefined): string {
  return `pumphouse.v1.draft.${application ?? ''}`;
}

export function forgetDraft(application: string | undefined) {
  localStorage.removeItem(keyOf(application));
}

/** Text that differs from `deployed` outlives the page, in the browser's storage. Dropped files do not. */
export function useDraft(application: string | undefined, deployed: SqlFile[]) {
  const [draft, setDraft] = useState((): Draft => {
    const stored = JSON.parse(localStorage.getItem(keyOf(application)) ?? '{}') as Partial<Draft>;
    return { name: application ?? '', files: deployed, streams: [], references: [], ...stored };
  });
  const { name, files, streams } = draft;
  const [isStored, setStored] = useState(true);
  useEffect(() => {
    try {
      if (isSame(files, deployed)) forgetDraft(application);
      else localStorage.setItem(keyOf(application), JSON.stringify({ name, files, streams }));
      setStored(true);
    } catch {
      setStored(false);
    }
  }, [application, deployed, name, files, streams]);
  return { draft, setDraft, isStored };
}
