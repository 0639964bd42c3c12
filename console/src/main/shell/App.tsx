import './shell.css';
import { useQuery } from '@tanstack/react-query';
import { Unplug } from 'lucide-react';
import { connected, request } from '../api/http';
import type { Session } from '../api/types';
import { useObserved } from '../ui/observable';
import { Pages } from './Pages';
import { SessionContext } from './session';
import { SignIn } from './SignIn';

const HEARTBEAT_MS = 2000;
const SILENCE_MS = 10_000;

/** Asking who is signed in, again and again, also finds out that the server has gone or come back. */
export function App() {
  const { data: session } = useQuery({
    queryKey: ['session'],
    queryFn: () => request<Session>('/session', { signal: AbortSignal.timeout(SILENCE_MS) }),
    refetchInterval: HEARTBEAT_MS,
  });
  const isConnected = useObserved(connected);
  return (
    <>
      {session &&
        (session.role === 'admin' || session.role === 'read' ? (
          <SessionContext value={session}>
            <Pages />
          </SessionContext>
        ) : (
          <SignIn />
        ))}
      {!isConnected && (
        <div className="connection" role="alert">
          <Unplug />
          <span>
            <strong>Connection lost.</strong> Trying again…
          </span>
        </div>
      )}
    </>
  );
}
