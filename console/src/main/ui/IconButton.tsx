import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

export function IconButton({ label, Icon, ...rest }: { label: string; Icon: LucideIcon } & ComponentProps<'button'>) {
  return (
    <button type="button" className="quiet icon" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}
