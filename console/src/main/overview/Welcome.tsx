import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { link } from '../shell/route';
import { useSession } from '../shell/session';
import { IconButton } from '../ui/IconButton';

/** For a server with no application: how to send a first record. */
export function Welcome() {
  const curl = useSession().keys ? 'curl -H "Authorization: Bearer $SECRET"' : 'curl';
  const stream = `${location.origin}/api/streams/events`;
  return (
    <section className="card welcome" aria-labelledby="welcome">
      <h2 id="welcome">Send your first record</h2>
      <p className="muted">Records go into a stream, SQL runs over them as they come, and the results show here.</p>
      <ol>
        <li>
          <h3>Create a stream</h3>
          <Command text={`${curl} -X PUT ${stream}`} />
        </li>
        <li>
          <h3>Put a record in it</h3>
          <Command text={`${curl} ${stream}/records -d '{"sensor": "roof", "reading": 21.5}'`} />
        </li>
        <li>
          <h3>Write SQL over it</h3>
          <p className="muted">
            Start from a template, or drop in a sample file. For something to look at first, run{' '}
            <code>pumphouse demo</code>.
          </p>
          <a className="button primary" href={link('editor')}>
            Open the editor
          </a>
        </li>
      </ol>
    </section>
  );
}

function Command({ text }: { text: string }) {
  const [isCopied, setCopied] = useState(false);
  return (
    <div className="command">
      <pre>{text}</pre>
      {isSecureContext && (
        <IconButton
          label={isCopied ? 'Copied' : 'Copy'}
          Icon={isCopied ? Check : Copy}
          onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(true))}
          onBlur={() => setCopied(false)}
        />
      )}
    </div>
  );
}
