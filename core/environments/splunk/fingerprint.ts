import type {
  CertifiedWindow,
  Fingerprint,
  RelationFingerprint,
} from "../../../schemas/fingerprint.ts";
import { mapConcurrently } from "../../base/values.ts";
import { sha256 } from "../../base/data.ts";
import { cell, columnsOf, EXTENT, extentIn, extentsOf, ownSearch, type Range } from "./indexes.ts";
import { listMacros } from "./macros.ts";
import type { Service } from "./service.ts";
import { justAfter } from "./spl/times.ts";
import { quote } from "./spl/tokens.ts";

/** Splunk adds in doubles. Sums of 20 bits stay exact, and so free of order, to 8 billion events. */
const LANE_DIGITS = 5;
const LANES = Array.from({ length: 8 }, (_unused, at) => `lane${at}`);

const DIGEST = [
  'eval event_hash=sha256(_time . "|" . host . "|" . source . "|" . sourcetype . "|" . _raw)',
  `eval ${LANES.map((lane, at) => `${lane}=tonumber(substr(event_hash, ${at * LANE_DIGITS + 1}, ${LANE_DIGITS}), 16)`).join(", ")}`,
  `stats ${EXTENT} count(event_hash) as hashed ${LANES.map((lane) => `sum(${lane}) as ${lane}`).join(" ")}`,
].join(" | ");

export async function fingerprintOf(
  service: Service,
  listed: readonly string[],
  window: CertifiedWindow,
): Promise<Fingerprint> {
  const range = {
    ...(window.from !== undefined && { earliest: Date.parse(window.from) }),
    ...(window.to !== undefined && { latest: justAfter(Date.parse(window.to)) }),
  };
  const indexes = listed.length > 0 ? listed : [...(await extentsOf(service, [], range)).keys()];
  const macros = await listMacros(service);
  return {
    version: 1,
    window,
    relations: await mapConcurrently(indexes, 2, (index) => relationOf(service, index, range)),
    definitions: Object.fromEntries(
      macros.map(({ name, signature, definition, isEval }) => [
        name,
        sha256(JSON.stringify([signature, definition, isEval])),
      ]),
    ),
  };
}

async function relationOf(
  service: Service,
  name: string,
  range: Range,
): Promise<RelationFingerprint> {
  const [totals] = await ownSearch(service, `search index=${quote(name)} | ${DIGEST}`, range);
  const { rows, span } = extentIn(totals);
  const hashed = Number(cell(totals, "hashed"));
  if (hashed !== rows) throw service.fault(`hashed ${hashed} of the ${rows} events of ${name}.`);
  const sums = LANES.map((lane) => Number(cell(totals, lane)));
  const columns = await columnsOf(service, name, range);
  return { name, columns, rows, ...span, digest: sha256(sums.join(" ")) };
}
