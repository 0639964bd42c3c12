import { SearchX, type LucideIcon } from 'lucide-react';
import { useId, type CSSProperties, type ReactNode } from 'react';
import { link, type Page as PageName } from '../shell/route';

interface PageProps {
  title: string;
  /** Beside the title. */
  header?: ReactNode;
  filling?: boolean;
  children?: ReactNode;
}

export function Page({ title, header, filling, children }: PageProps) {
  return (
    <div className={filling ? 'page filling' : 'page'}>
      <title>{`${title} · Pumphouse`}</title>
      <header>
        <h1>{title}</h1>
        {header}
      </header>
      {children}
    </div>
  );
}

interface CardProps {
  title: string;
  header?: ReactNode;
  className?: string;
  style?: CSSProperties;
  children: ReactNode;
}

export function Card({ title, header, className = '', style, children }: CardProps) {
  const id = useId();
  return (
    <section className={`card ${className}`} style={style} aria-labelledby={id}>
      <header>
        <h2 id={id} className="clip">
          {title}
        </h2>
        {header}
      </header>
      {children}
    </section>
  );
}

export function Empty({ Icon, title, children }: { Icon?: LucideIcon; title?: string; children?: ReactNode }) {
  return (
    <div className="empty">
      {Icon && <Icon />}
      {title && <strong>{title}</strong>}
      {children && <p>{children}</p>}
    </div>
  );
}

export function Missing({ what }: { what: string }) {
  return (
    <Page title="Not found">
      <div className="card">
        <Empty Icon={SearchX} title={`There is no ${what}`}>
          <a href={link('')}>Go to the overview</a>
        </Empty>
      </div>
    </Page>
  );
}

export function Figure({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div className="card">
      <dt>{label}</dt>
      <dd className="figure">{children}</dd>
    </div>
  );
}

interface SiblingsProps {
  label: string;
  page: PageName;
  current: string;
  items: { name: string; title: string }[];
}

/** Links to the other things that this page can show. */
export function Siblings({ label, page, current, items }: SiblingsProps) {
  return (
    <nav className="tabs siblings" aria-label={label}>
      {items.map(({ name, title }) => (
        <a key={name} className="button" href={link(page, name)} aria-current={name === current ? 'page' : undefined}>
          {title}
        </a>
      ))}
    </nav>
  );
}
