import type { ReactNode } from "react";
import type { Failure } from "../../../schemas/error.ts";
import { Advice } from "./advice.tsx";
import type { Tone } from "./badge.tsx";
import { Icon, type IconName } from "./icon.tsx";
import { Prose } from "./plain-text.tsx";

const ICONS: Record<Tone, IconName> = {
  neutral: "info",
  accent: "info",
  good: "seal",
  warn: "warning",
  bad: "warning",
};

interface Props {
  tone?: Tone;
  title?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = "neutral", title, actions, children }: Props): ReactNode {
  return (
    <div className={`notice tone-${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon name={ICONS[tone]} />
      <div className="notice-text">
        {title && <strong>{title}</strong>}
        {children}
      </div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function FailureNotice({
  failure,
  title,
  actions,
}: { failure: Failure } & Pick<Props, "title" | "actions">): ReactNode {
  return (
    <Notice tone="bad" title={title} actions={actions}>
      <Prose text={failure.message} />
      <Advice failure={failure} />
    </Notice>
  );
}
