import type { ReactNode } from "react";
import { Icon, type IconName } from "./icon.tsx";

interface Props {
  title: string;
  icon?: IconName;
  children?: ReactNode;
}

export function Empty({ title, icon = "inbox", children }: Props): ReactNode {
  return (
    <div className="empty">
      <Icon name={icon} size={24} />
      <strong>{title}</strong>
      {children && <div>{children}</div>}
    </div>
  );
}
