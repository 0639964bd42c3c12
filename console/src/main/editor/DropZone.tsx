import { FileUp } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';

interface Props {
  onFile: (file: File) => void;
}

export function DropZone({ onFile, children }: Props & { children: ReactNode }) {
  const [isOver, setOver] = useState(false);
  return (
    <div
      className="workbench"
      onDragOver={(event) => {
        if (!event.dataTransfer.types.includes('Files')) return;
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={(event) => setOver(isOver && event.currentTarget.contains(event.relatedTarget as Node | null))}
      onDrop={(event) => {
        setOver(false);
        for (const file of event.dataTransfer.files) {
          event.preventDefault();
          onFile(file);
        }
      }}
    >
      {children}
      {isOver && (
        <div className="drop-target">
          <FileUp />
          Drop a sample, an AWS definition or SQL
        </div>
      )}
    </div>
  );
}

/** The same, for a keyboard or a phone. */
export function OpenFileButton({ onFile }: Props) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button onClick={() => input.current?.click()}>
        <FileUp />
        Open file
      </button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) onFile(target.files[0]);
          target.value = '';
        }}
      />
    </>
  );
}
