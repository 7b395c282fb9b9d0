import { Name } from "../../../schemas/primitives.ts";
import { sha256 } from "../../base/data.ts";
import { PLAN_FILE } from "../../base/workspace.ts";

const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** A name that every file system takes. If that loses characters, a hash keeps `C++` from `C#`. */
export function safeName(text: string): string {
  const plain = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[\s-]+/g, (gap) => (/\s/.test(gap) ? "-" : gap));
  const isReserved = WINDOWS_DEVICE.test(plain) || plain.toLowerCase() === PLAN_FILE;
  if (Name.safeParse(plain).success && !isReserved) return plain;
  const words = plain.match(/[A-Za-z0-9]+/g) ?? ["named"];
  return `${words.join("-").slice(0, 60)}-${sha256(text.normalize("NFC").toLowerCase()).slice(0, 6)}`;
}
