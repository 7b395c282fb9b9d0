import type { ReactNode } from "react";

interface Props {
  label: ReactNode;
  hint?: ReactNode;
  /** One input, select or textarea. */
  children: ReactNode;
}

export function Field({ label, hint, children }: Props): ReactNode {
  return (
    <div className="field">
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <small className="faint">{hint}</small>}
    </div>
  );
}
