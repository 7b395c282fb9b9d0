import type { ReactNode } from "react";
import { Icon, type IconName } from "./icon.tsx";

export type Tone = "neutral" | "accent" | "good" | "warn" | "bad";

interface Props {
  tone?: Tone;
  icon?: IconName;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = "neutral", icon, title, children }: Props): ReactNode {
  return (
    <span className={`badge tone-${tone}`} title={title}>
      {icon && <Icon name={icon} size={12} />}
      {children}
    </span>
  );
}

export function NoSandboxBadge(): ReactNode {
  return (
    <Badge tone="warn" title="Nothing keeps it from reading the truth.">
      No sandbox
    </Badge>
  );
}
