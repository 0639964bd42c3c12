import { Pause, Play } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { utc } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { Badge } from '../ui/Notice';

const FRAME_MS = 600;

interface Props {
  /** The start of each time bin, rising. */
  bins: number[];
  /** Undefined follows the latest. */
  at: number | undefined;
  onChange: (at: number | undefined) => void;
  children: ReactNode;
}

export function TimeSlider({ bins, at, onChange, children }: Props) {
  const [isPlaying, setPlaying] = useState(false);
  const last = Math.max(0, bins.length - 1);
  const index =
    at === undefined
      ? last
      : Math.max(
          0,
          bins.findLastIndex((bin) => bin <= at),
        );
  const time = bins[index] === undefined ? '' : `${utc(bins[index])} UTC`;
  const moveTo = (target: number) => onChange(target >= last ? undefined : bins[target]);

  const advance = useEffectEvent(() => {
    moveTo(index + 1);
    setPlaying(index + 1 < last);
  });
  useEffect(() => {
    const timer = isPlaying ? setInterval(() => advance(), FRAME_MS) : undefined;
    return () => clearInterval(timer);
  }, [isPlaying]);

  return (
    <div className="time-slider">
      <IconButton
        label={isPlaying ? 'Pause' : 'Play through time'}
        Icon={isPlaying ? Pause : Play}
        onClick={() => {
          if (!isPlaying && index === last) moveTo(0);
          setPlaying(!isPlaying);
        }}
      />
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={time}
        max={last}
        value={index}
        onChange={(event) => moveTo(event.target.valueAsNumber)}
      />
      <time>{time}</time>
      <span className="moment">
        {at === undefined ? <Badge tone="good">Latest</Badge> : <Badge tone="muted">Earlier</Badge>}
      </span>
      {children}
    </div>
  );
}
