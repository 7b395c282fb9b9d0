import { useState, type ReactNode } from "react";
import { Icon } from "./icon.tsx";

/** A click copies the whole hash. */
export function Hash({ value, full = false }: { value: string; full?: boolean }): ReactNode {
  const [copied, setCopied] = useState<string>();
  return (
    <button
      type="button"
      className="hash"
      title={`Copy ${value}`}
      onClick={() => void navigator.clipboard.writeText(value).then(() => setCopied(value))}
      onBlur={() => setCopied(undefined)}
    >
      <code>{full ? value : value.slice(0, 12)}</code>
      <Icon name={copied === value ? "check" : "copy"} size={12} />
    </button>
  );
}
