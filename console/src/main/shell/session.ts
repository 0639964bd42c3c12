import { createContext, use } from 'react';
import type { Session } from '../api/types';

export const SessionContext = createContext<Session>({ keys: true, key: null, role: null, tiles: null });

export function useSession(): Session {
  return use(SessionContext);
}

/** Only to leave out what would be refused: it is the server that decides. */
export function useIsAdmin(): boolean {
  return useSession().role === 'admin';
}
