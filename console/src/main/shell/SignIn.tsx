import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { cache } from '../api/cache';
import { keepSecret, request } from '../api/http';
import type { Session } from '../api/types';
import { Problem } from '../ui/Notice';
import logo from './logo.svg';

async function signIn(secret: string) {
  const fitsHeader = /^[ -~]+$/.test(secret);
  const session = fitsHeader ? await request<Session>('/session', { secret }) : undefined;
  if (!session?.role) throw new Error('No key has that secret.');
  if (session.role === 'write') throw new Error('That key may only write. The console needs a read or admin key.');
  keepSecret(secret);
  await cache.resetQueries();
}

export function SignIn() {
  const [secret, setSecret] = useState('');
  const attempt = useMutation({ mutationFn: signIn });
  return (
    <main className="sign-in">
      <title>Sign in · Pumphouse</title>
      <form
        className="card"
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate(secret.trim());
        }}
      >
        <img src={logo} alt="" width={44} height={44} />
        <h1>Sign in to Pumphouse</h1>
        <p className="muted">
          Enter the secret of a key in the server’s configuration. This tab keeps it until you close it.
        </p>
        <label className="field">
          Secret
          <input
            type="password"
            autoComplete="current-password"
            autoFocus
            required
            value={secret}
            onChange={(event) => setSecret(event.target.value)}
          />
        </label>
        <Problem error={attempt.error} />
        <button className="primary">Sign in</button>
      </form>
    </main>
  );
}
