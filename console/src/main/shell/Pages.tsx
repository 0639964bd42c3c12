import { Activity, LayoutDashboard, LogOut, Map, Moon, Search, SquareCode, Sun } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { cache } from '../api/cache';
import { keepSecret } from '../api/http';
import { ApplicationPage } from '../application/ApplicationPage';
import { DashboardsPage } from '../dashboards/DashboardsPage';
import { EditorPage } from '../editor/EditorPage';
import { MapPage } from '../map/MapPage';
import { OverviewPage } from '../overview/OverviewPage';
import { StreamPage } from '../overview/StreamPage';
import { QueryPage } from '../query/QueryPage';
import { Boundary } from '../ui/Boundary';
import { IconButton } from '../ui/IconButton';
import { useObserved } from '../ui/observable';
import { Missing } from '../ui/Page';
import logo from './logo.svg';
import { address, link, parse } from './route';
import { useSession } from './session';
import { theme, toggleTheme } from './theme';

const SECTIONS = [
  { page: '', label: 'Overview', Icon: Activity },
  { page: 'dashboards', label: 'Dashboards', Icon: LayoutDashboard },
  { page: 'editor', label: 'Editor', Icon: SquareCode },
  { page: 'query', label: 'Query', Icon: Search },
  { page: 'map', label: 'Map', Icon: Map },
] as const;

function contentOf(page: string, name?: string) {
  if (page === '') return <OverviewPage />;
  if (page === 'applications' && name) return <ApplicationPage name={name} />;
  if (page === 'streams' && name) return <StreamPage name={name} />;
  if (page === 'editor') return <EditorPage application={name} />;
  if (page === 'query') return <QueryPage />;
  if (page === 'map') return <MapPage name={name} />;
  if (page === 'dashboards') return <DashboardsPage name={name} />;
  return <Missing what="such page" />;
}

function signOut() {
  keepSecret(null);
  void cache.resetQueries();
}

/** The bar, and the page that the address names. */
export function Pages() {
  const hash = useObserved(address);
  const { page, name } = parse(hash);
  const section = SECTIONS.find((each) => each.page === page) ?? SECTIONS[0];
  const session = useSession();
  const isDark = useObserved(theme) === 'dark';

  // As after loading a page, the keyboard goes on from the top of the new one.
  const main = useRef<HTMLElement>(null);
  useEffect(
    () =>
      address.subscribe(() => {
        main.current?.focus({ preventScroll: true });
        scrollTo(0, 0);
      }),
    [],
  );

  return (
    <>
      <header className="bar">
        <button className="skip" onClick={() => main.current?.focus()}>
          Skip to content
        </button>
        <a className="brand" href={link('')}>
          <img src={logo} alt="" width={24} height={24} />
          Pumphouse
        </a>
        <nav aria-label="Sections">
          {SECTIONS.map((each) => (
            <a key={each.page} href={link(each.page)} aria-current={each === section ? 'page' : undefined}>
              <each.Icon />
              {each.label}
            </a>
          ))}
        </nav>
        <div className="actions">
          {session.key && <span className="muted">{session.key}</span>}
          <IconButton label={isDark ? 'Light theme' : 'Dark theme'} Icon={isDark ? Sun : Moon} onClick={toggleTheme} />
          {session.keys && <IconButton label="Sign out" Icon={LogOut} onClick={signOut} />}
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        <Boundary key={hash}>{contentOf(page, name)}</Boundary>
      </main>
    </>
  );
}
