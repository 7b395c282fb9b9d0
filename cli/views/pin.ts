import { describeFingerprint, gateName, whyUnpinned } from "../../core/dataset/wording.ts";
import type { Basis } from "../../schemas/comparison.ts";
import type { Hash } from "../../schemas/primitives.ts";
import type { PinSummary } from "../../schemas/verification.ts";
import { lines } from "../layout.ts";

/** What a reader must know before trusting a pin: who signed it, and over what. */
export function showPin(hash: Hash, pin: PinSummary): string {
  const { signers, waivers, notes, judge, fingerprints = [] } = pin;
  return lines(
    `  hash       ${hash}`,
    `  signed by  ${signers.join(", ")}`,
    judge && `  judge      ${judge.name} ${judge.pin}`,
    ...fingerprints.map((it) => `  remote     ${it.environment}: ${describeFingerprint(it)}`),
    fingerprints[0] && `             ${fingerprints[0].caveat}`,
    ...waivers.map(
      ({ environment, gate, reason }) =>
        `  waived     ${gateName(gate)} in ${environment}: ${reason}`,
    ),
    ...notes.map((note) => `  note       ${note}`),
  );
}

/** What a set of results was graded against. */
export function showBasis({ dataset, hash, pin, departure }: Basis): string {
  if (!pin) return lines(`${dataset}, PROVISIONAL: ${whyUnpinned(departure)}`, `  hash  ${hash}`);
  const mark = pin.superseded ? ", SUPERSEDED by a newer version" : "";
  return lines(`${dataset}, pinned version ${pin.version}${mark}`, showPin(hash, pin));
}
