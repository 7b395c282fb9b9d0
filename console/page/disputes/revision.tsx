import type { ReactNode } from "react";
import type { Revision } from "../../../schemas/description.ts";
import { PlainText } from "../components/index.ts";

interface Props {
  revision: Revision;
  /** For an undo, which brings back what it was. */
  isReversed?: boolean;
}

export function WasAndNow({ revision: { before, after, unsaid }, isReversed }: Props): ReactNode {
  const lines = isReversed
    ? [`Back to: ${before}`, `In place of: ${after}`, ...unsaid.map((it) => `Takes back ${it}`)]
    : [`Was: ${before}`, `Now: ${after}`, ...unsaid];
  return <PlainText text={lines.join("\n")} />;
}
