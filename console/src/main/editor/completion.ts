import { ifNotIn, type Completion, type CompletionSource } from '@codemirror/autocomplete';
import type { Relation } from '../api/types';

const NAME = /"[^"]+"|[\p{L}_][\p{L}\p{N}_$]*/gu;
const BEING_TYPED = /[\p{L}\p{N}_$]*$/u;
const QUALIFIER = new RegExp(`(${NAME.source})\\.$`, 'u');
const BEFORE_RELATION = /\b(FROM|JOIN|INTO)\s+$/i;

function plain(name: string): string {
  return name.replaceAll('"', '').toUpperCase();
}

/** A name that needs no quotes is offered in lower case, as people type it. */
export function typed({ sql }: { sql: string }): string {
  return sql.startsWith('"') ? sql : sql.toLowerCase();
}

/** The same, for reading: with no quotes. */
export function shown(named: { name: string; sql: string }): string {
  return named.sql.startsWith('"') ? named.name : typed(named);
}

function columnsOf(relations: Relation[]): Completion[] {
  const columns = new Map(relations.flatMap((relation) => relation.columns).map((column) => [column.name, column]));
  return [...columns.values()].map((column) => ({
    label: shown(column),
    apply: typed(column),
    detail: column.type,
    type: 'property',
    boost: 2,
  }));
}

/** Completes what suits the place: a relation after FROM, its columns after its name or alias and a dot, else all. */
export function completionSources(relations: Relation[], words: CompletionSource): CompletionSource[] {
  const named = (name: string | undefined) => relations.filter((relation) => plain(relation.name) === name);

  const names: CompletionSource = (context) => {
    const from = context.matchBefore(BEING_TYPED)?.from ?? context.pos;
    const text = context.state.doc.toString();
    const before = text.slice(text.lastIndexOf(';', from - 1) + 1, from);
    const statement = before + (text.slice(context.pos).split(';', 1)[0] ?? '');
    const mentioned = (statement.match(NAME) ?? []).map(plain).filter((name) => name !== 'AS');
    const qualifier = QUALIFIER.exec(before.slice(-300))?.[1];
    const offer = (options: Completion[]) => ({ from, options, validFor: /^[\p{L}\p{N}_$]*$/u });

    if (qualifier) {
      const name = plain(qualifier);
      const aliased = mentioned.flatMap((word, index) => (mentioned[index + 1] === name ? named(word) : []));
      return offer(columnsOf(aliased.length ? aliased : named(name)));
    }
    if (from === context.pos && !context.explicit) return null;
    const offered = relations.map((relation) => ({
      label: shown(relation),
      apply: typed(relation),
      detail: relation.kind,
      type: 'class',
    }));
    if (BEFORE_RELATION.test(before.slice(-300))) return offer(offered.map((option) => ({ ...option, boost: 9 })));
    const inScope = [...new Set(mentioned)].flatMap(named);
    return offer([...columnsOf(inScope.length ? inScope : relations), ...offered]);
  };

  const unqualifiedWords: CompletionSource = (context) => (context.matchBefore(/\.\w*$/) ? null : words(context));
  return [names, unqualifiedWords].map((source) =>
    ifNotIn(['String', 'QuotedIdentifier', 'LineComment', 'BlockComment', 'Number'], source),
  );
}
