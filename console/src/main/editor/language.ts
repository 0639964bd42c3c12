/** The two kinds of SQL: that of applications, and that of the store. */
import type { CompletionSource } from '@codemirror/autocomplete';
import { completeFromList } from '@codemirror/autocomplete';
import { keywordCompletionSource, PostgreSQL, SQLDialect } from '@codemirror/lang-sql';
import type { Vocabulary } from '../api/types';

export interface Language {
  dialect: SQLDialect;
  /** Completes keywords, types and functions. */
  words: CompletionSource;
}

const STORE_KEYWORDS =
  'all and as asc between by case cast cross desc describe distinct else end except exists false filter from full ' +
  'group having ilike in inner intersect interval is join lateral left like limit not null nulls offset on or order ' +
  'outer over partition qualify right select then true union using values when where window with';
const STORE_FUNCTIONS =
  'abs avg ceil coalesce count date_trunc extract floor greatest lag lead least length lower max min now nullif rank ' +
  'round row_number stddev string_agg substr sum upper';

const storeDialect = SQLDialect.define({ ...PostgreSQL.spec, keywords: STORE_KEYWORDS, builtin: STORE_FUNCTIONS });

export const storeLanguage: Language = { dialect: storeDialect, words: keywordCompletionSource(storeDialect, true) };

export function applicationLanguage({ functions, keywords, types }: Vocabulary): Language {
  const names = functions.map(({ name }) => name);
  const list = (words: string[]) => words.join(' ').toLowerCase();
  return {
    dialect: SQLDialect.define({
      keywords: list(keywords),
      types: list(types),
      builtin: list(names),
      slashComments: true,
    }),
    words: completeFromList([
      ...functions.map(({ name, kind }) => ({
        label: name,
        type: 'function',
        detail: kind === 'scalar' ? 'function' : `${kind} function`,
        boost: -1,
      })),
      ...types.map((label) => ({ label, type: 'type', detail: 'type', boost: -2 })),
      ...keywords
        .filter((word) => !names.includes(word) && !types.includes(word))
        .map((label) => ({ label, type: 'keyword', boost: -2 })),
    ]),
  };
}
