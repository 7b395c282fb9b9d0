import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { Icon } from "./icon.tsx";

interface Props {
  total: number;
  offset: number;
  limit: number;
  onChange: (offset: number) => void;
}

export function Pager({ total, offset, limit, onChange }: Props): ReactNode {
  if (offset === 0 && total <= limit) return null;
  const end = Math.min(offset + limit, total);
  return (
    <div className="pager" role="group" aria-label="Pages">
      <span className="faint">
        {Math.min(offset + 1, total).toLocaleString("en")}–{end.toLocaleString("en")} of{" "}
        {total.toLocaleString("en")}
      </span>
      <Button
        aria-label="Previous page"
        disabled={offset === 0}
        onClick={() => onChange(Math.max(0, offset - limit))}
      >
        <Icon name="left" />
      </Button>
      <Button aria-label="Next page" disabled={end >= total} onClick={() => onChange(end)}>
        <Icon name="right" />
      </Button>
    </div>
  );
}
