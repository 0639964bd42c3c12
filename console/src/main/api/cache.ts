import { QueryClient } from '@tanstack/react-query';
import { connected } from './http';

/** How often, in milliseconds, a visible page asks again. Nothing is pushed, so a slow page only asks less often. */
export const EVERY = { live: 1000, stored: 5000 };

// The server is often on this machine, so what the browser believes about being online does not count.
export const cache = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, gcTime: 0, refetchOnWindowFocus: false },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

connected.subscribe(() => {
  if (connected.get()) {
    void cache.refetchQueries({ predicate: (query) => query.state.status === 'error' }, { cancelRefetch: false });
  }
});
