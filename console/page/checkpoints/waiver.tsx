import { useState, type ReactNode } from "react";
import { gateName } from "../../../core/dataset/wording.ts";
import { Field, useDraft } from "../components/index.ts";

type Gate = Parameters<typeof gateName>[0];

export interface Waiver<Name extends Gate> {
  gates: Name[];
  ticked: Name[];
  toggle: (gate: Name) => void;
  reason: string;
  setReason: (reason: string) => void;
  discard: () => void;
  /** What to send with the signature, if any gate is ticked. */
  request: { waive: Name[]; reason: string } | undefined;
  /** What the person must still give before signing. */
  lacks: string | undefined;
}

/** The waiver of the gates that are unmet. A tick covers only the claims that it was made under. */
export function useWaiver<Name extends Gate>(
  draft: string,
  claims: string | null,
  unmet: Name[],
): Waiver<Name> {
  const [ticks, setTicks] = useState<{ claims: string | null; gates: Name[] }>();
  const [reason, setReason, discard] = useDraft(draft);
  const gates = claims === null ? [] : unmet;
  const ticked = ticks?.claims === claims ? gates.filter((it) => ticks.gates.includes(it)) : [];
  function toggle(gate: Name): void {
    const others = ticked.filter((it) => it !== gate);
    setTicks({ claims, gates: ticked.includes(gate) ? others : [...others, gate] });
  }
  function lacking(): string | undefined {
    if (ticked.length < gates.length) return "each gate met or waived";
    return ticked.length > 0 && reason.trim() === "" ? "a reason" : undefined;
  }
  const request = ticked.length > 0 ? { waive: ticked, reason } : undefined;
  return { gates, ticked, toggle, reason, setReason, discard, request, lacks: lacking() };
}

interface Props<Name extends Gate> {
  waiver: Waiver<Name>;
  record: "certificate" | "pin";
}

export function WaiverFields<Name extends Gate>({ waiver, record }: Props<Name>): ReactNode {
  const { gates, ticked, toggle, reason, setReason } = waiver;
  return (
    <>
      {gates.map((gate) => (
        <label key={gate} className="row">
          <input type="checkbox" checked={ticked.includes(gate)} onChange={() => toggle(gate)} />
          Waive the {gateName(gate)} gate
        </label>
      ))}
      {ticked.length > 0 && (
        <Field label="Reason for the waiver" hint={`It is written into the ${record}.`}>
          <textarea rows={3} value={reason} onChange={({ target }) => setReason(target.value)} />
        </Field>
      )}
    </>
  );
}
