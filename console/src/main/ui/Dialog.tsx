import { useId, useLayoutEffect, useRef, type ReactNode } from 'react';

interface Props {
  title: string;
  /** The buttons after the one that closes it. One of type submit calls `onSubmit`. */
  actions?: ReactNode;
  onSubmit?: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** A modal form, open for as long as it is rendered. The browser holds the focus in it, and gives it back. */
export function Dialog({ title, actions, onSubmit, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onCancel={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit?.();
        }}
      >
        <h2 id={id}>{title}</h2>
        {children}
        <footer>
          <button type="button" onClick={onClose}>
            {onSubmit ? 'Cancel' : 'Close'}
          </button>
          {actions}
        </footer>
      </form>
    </dialog>
  );
}
