/** The editor's look, in the console's own colours, so that it follows the theme by itself. */
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const nonce = document.querySelector<HTMLMetaElement>('meta[property=csp-nonce]')?.nonce ?? '';

export const appearance = [
  EditorView.cspNonce.of(nonce),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, color: 'var(--keyword)' },
      { tag: [tags.typeName, tags.standard(tags.name)], color: 'var(--accent)' },
      { tag: tags.special(tags.string), color: 'var(--text)' },
      { tag: tags.string, color: 'var(--good)' },
      { tag: [tags.number, tags.bool, tags.null], color: 'var(--warn)' },
      { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
    ]),
  ),
  EditorView.theme({
    '&': { position: 'absolute !important', inset: 0, fontSize: '13px' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--mono)', fontVariantLigatures: 'none', lineHeight: 1.6 },
    '.cm-content': { padding: '12px 0', caretColor: 'var(--text)', outline: 'none' },
    '.cm-gutters': { border: 'none', color: 'var(--muted)', background: 'var(--surface)' },
    '.cm-lineNumbers .cm-gutterElement': { minWidth: '42px', padding: '0 10px 0 8px' },
    '.cm-activeLine': { background: 'none' },
    '&.cm-focused .cm-activeLine': { background: 'color-mix(in srgb, var(--muted) 7%, transparent)' },
    '.cm-placeholder': { color: 'var(--muted)' },
    '.cm-lintRange': { backgroundImage: 'none !important', textDecorationSkipInk: 'none', textUnderlineOffset: '3px' },
    '.cm-lintRange-error': { textDecoration: 'underline wavy var(--bad)', backgroundColor: 'var(--bad-wash)' },
    '.cm-lintRange-warning': { textDecoration: 'underline wavy var(--warn)' },
    '.cm-panels': { color: 'var(--text)', background: 'var(--wash)', borderColor: 'var(--line)' },
    '.cm-button, .cm-textfield': { height: '26px', background: 'var(--surface)', fontSize: '12px' },
    '.cm-tooltip': {
      overflow: 'hidden',
      border: '1px solid var(--line)',
      borderRadius: '8px',
      background: 'var(--surface)',
      boxShadow: 'var(--lifted)',
    },
    '.cm-diagnostic': { maxWidth: '60ch', padding: '6px 10px' },
    '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--mono)', maxHeight: '15em' },
    '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { display: 'flex', gap: '20px', padding: '4px 10px' },
    '.cm-tooltip-autocomplete ul li[aria-selected]': { color: 'var(--accent)', background: 'var(--accent-wash)' },
    '.cm-completionMatchedText': { fontWeight: 700, textDecoration: 'none' },
    '.cm-completionDetail': { marginLeft: 'auto', color: 'var(--muted)', fontStyle: 'normal' },
  }),
];
