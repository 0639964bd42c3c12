/** What a file that is dropped on the editor means: SQL, an AWS definition, a reference table's rows, or a sample. */
import { request } from '../api/http';
import type { ImportedApplication } from '../api/types';
import { withPlainLines, type Reference, type Sample } from './draft';

export type Dropped =
  | { kind: 'sql'; text: string }
  | { kind: 'definition'; applications: ImportedApplication[] }
  | { kind: 'reference'; reference: Reference }
  | { kind: 'sample'; sample: Sample; sql: string; isCut: boolean };

/** A request may have 16 MB, and base64 adds a third. */
const MOST_BYTES = 8 << 20;
const DEFINITION =
  /"(ApplicationCode|ApplicationConfiguration(Description)?|AWSTemplateFormatVersion)"\s*:|"AWS::KinesisAnalytics/;
const REFERENCE_TABLE = /CREATE\s+REFERENCE\s+TABLE\s+(?:"([^"]+)"|(\w+))[^;]*?\bpath\s*=\s*'(?:[^']*\/)?([^'/]*)'/gi;

export async function base64Of(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^.*,/, ''));
    reader.onerror = () => reject(new Error('The file cannot be read.'));
    reader.readAsDataURL(file);
  });
}

export async function interpret(file: File, draftText: string): Promise<Dropped> {
  const query = { file: file.name };
  const isCut = file.size > MOST_BYTES;
  const table = [...draftText.matchAll(REFERENCE_TABLE)].find((match) => match[3] === file.name);
  const isSql = /\.sql$/i.test(file.name);
  if (isCut && (table || isSql)) throw new Error(`${file.name} is over 8 MB. Deploy it with the command instead.`);
  if (isSql) return { kind: 'sql', text: withPlainLines(await textOf(file)) };
  if (table) {
    const name = table[1] ?? table[2]?.toUpperCase() ?? '';
    return { kind: 'reference', reference: { table: name, file: file.name, content_base64: await base64Of(file) } };
  }
  if (/\.ya?ml$/i.test(file.name) || (!isCut && DEFINITION.test(await textOf(file)))) {
    return {
      kind: 'definition',
      ...(await request<{ applications: ImportedApplication[] }>('/drafts/import', { query, body: file })),
    };
  }
  const head = isCut ? await firstLinesOf(file) : file;
  const { sql, name, stream } = await request<{ sql: string; name: string; stream: string }>('/drafts/discover', {
    query,
    body: head,
  });
  return { kind: 'sample', sql, isCut, sample: { file: head, source: name, stream } };
}

/** UTF-8, or UTF-16 if it begins with that byte order mark, as Windows' tools write it. */
async function textOf(file: Blob): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

async function firstLinesOf(file: File): Promise<File> {
  const bytes = new Uint8Array(await file.slice(0, MOST_BYTES).arrayBuffer());
  const end = bytes.lastIndexOf('\n'.charCodeAt(0)) + 1;
  if (!end || /\.(gz|xml)$/i.test(file.name)) {
    throw new Error(`${file.name} is over 8 MB, and cannot be cut at a line. Drop a smaller sample.`);
  }
  return new File([bytes.subarray(0, end)], file.name);
}
