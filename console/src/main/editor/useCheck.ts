import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { request } from '../api/http';
import type { Check, Vocabulary } from '../api/types';
import { useSettled } from '../ui/useSettled';
import { isBlank, type Submission } from './draft';
import { applicationLanguage, storeLanguage } from './language';

const TYPING_PAUSE_MS = 250;
const NOTHING: Check = { ok: false, diagnostics: [], streams: [] };

/** Compiles the draft on the server whenever typing pauses. `isCurrent` says that the check is of this very text. */
export function useCheck(submission: Submission, enabled: boolean) {
  const settled = useSettled(submission, TYPING_PAUSE_MS);
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: [
      'check',
      settled.name,
      settled.sql,
      settled.references.map(({ content_base64 }) => content_base64.length),
    ],
    queryFn: ({ signal }) =>
      isBlank(settled.sql) ? NOTHING : request<Check>('/drafts/check', { body: settled, signal }),
    placeholderData: keepPreviousData,
    enabled,
  });
  return {
    check: data ?? NOTHING,
    error,
    isCurrent: data !== undefined && !isPlaceholderData && settled === submission,
  };
}

export function useApplicationLanguage() {
  const { data } = useQuery({
    queryKey: ['functions'],
    queryFn: () => request<Vocabulary>('/functions'),
    select: applicationLanguage,
    staleTime: Infinity,
    gcTime: Infinity,
  });
  return data ?? storeLanguage;
}
