import './editor.css';
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { Compartment, EditorState } from '@codemirror/state';
import {
  EditorView,
  highlightActiveLine,
  keymap,
  lineNumbers,
  placeholder as showWhenEmpty,
  tooltips,
} from '@codemirror/view';
import { useEffect, useEffectEvent, useImperativeHandle, useLayoutEffect, useRef, type Ref } from 'react';
import type { Diagnostic, Relation } from '../api/types';
import { appearance } from './appearance';
import { completionSources } from './completion';
import type { Language } from './language';

export interface EditorHandle {
  /** Focuses the editor, and selects that part of its text. */
  select: (from: number, to: number) => void;
}

interface Props {
  ref?: Ref<EditorHandle>;
  label: string;
  placeholder: string;
  text: string;
  onChange: (text: string) => void;
  /** For Ctrl+Enter. */
  onRun: (text: string) => void;
  language: Language;
  relations: Relation[];
  /** Undefined while they are not known for this text. The last ones then move with the edits. */
  diagnostics?: Diagnostic[];
  readOnly?: boolean;
}

const grammar = new Compartment();

/** Tab is left to the browser unless it takes a completion, so the keyboard is never trapped. */
export function SqlEditor(props: Props) {
  const { ref, label, placeholder, text, language, relations, diagnostics, readOnly = false } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const reported = useRef(text);
  const run = useEffectEvent((current: string) => props.onRun(current));
  const change = useEffectEvent((current: string) => props.onChange(current));
  const sources = useEffectEvent(() => completionSources(relations, language.words));

  useLayoutEffect(() => {
    const created = new EditorView({
      parent: parent.current ?? undefined,
      doc: reported.current,
      extensions: [
        appearance,
        grammar.of([]),
        lineNumbers(),
        highlightActiveLine(),
        matchMedia('(width < 760px)').matches ? EditorView.lineWrapping : [],
        history(),
        bracketMatching(),
        closeBrackets(),
        tooltips({ position: 'fixed' }),
        showWhenEmpty(placeholder),
        autocompletion({
          icons: false,
          override: [0, 1].map((index) => (context) => sources()[index]?.(context) ?? null),
        }),
        keymap.of([
          {
            key: 'Mod-Enter',
            run: (editor) => {
              closeCompletion(editor);
              run(editor.state.doc.toString());
              return true;
            },
          },
          { key: 'Tab', run: acceptCompletion },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
          ...searchKeymap,
        ]),
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        // A dropped file is the page's to handle.
        EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged && state.doc.toString() !== reported.current)
            change((reported.current = state.doc.toString()));
        }),
      ],
    });
    view.current = created;
    return () => created.destroy();
  }, [label, placeholder, readOnly]);

  useLayoutEffect(() => {
    view.current?.dispatch({ effects: grammar.reconfigure(language.dialect) });
  }, [language, label, placeholder, readOnly]);

  // Text that the page has put in is an edit like any other, and can be undone.
  useLayoutEffect(() => {
    const before = reported.current;
    if (text === before) return;
    reported.current = text;
    const from = text.startsWith(before) ? before.length : 0;
    view.current?.dispatch({
      changes: { from, to: view.current.state.doc.length, insert: text.slice(from) },
      selection: { anchor: from && text.length },
      scrollIntoView: true,
    });
  }, [text]);

  useEffect(() => {
    if (!view.current || !diagnostics) return;
    const { state } = view.current;
    const marks = diagnostics.flatMap(({ severity, message, hint, place }) =>
      place && place.end <= state.doc.length
        ? [{ severity, from: place.start, to: place.end, message: hint ? `${message}\n${hint}` : message }]
        : [],
    );
    view.current.dispatch(setDiagnostics(state, marks));
  }, [diagnostics]);

  useImperativeHandle(ref, () => ({
    select(from, to) {
      const end = view.current?.state.doc.length ?? 0;
      view.current?.dispatch({
        selection: { anchor: Math.min(from, end), head: Math.min(to, end) },
        scrollIntoView: true,
      });
      view.current?.focus();
    },
  }));

  return <div ref={parent} className="sql-editor" />;
}
