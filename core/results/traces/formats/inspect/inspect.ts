import type { Trace } from "../../../../../schemas/trace.ts";
import { GroundsealError } from "../../../../base/errors.ts";
import { CUT_OFF, type Log, type TraceFormat, type Warn } from "../format.ts";
import { fieldsOf, type Fields } from "../json/fields.ts";
import { jsonItems } from "../json/json-items.ts";
import { requireModestExpansion } from "../json/limits.ts";
import { logHead, packingOf } from "../json/log-text.ts";
import { parseRecord, soleRecord } from "../json/parse-record.ts";
import { sampleTrace } from "./sample-trace.ts";
import { memberBytes, zipMembers, type ZipMember } from "./zip-members.ts";

const HEADERS = new Set(["header.json", "_journal/start.json"]);

/** Inspect AI's logs: `.eval` archives and JSON. */
export const inspect: TraceFormat = {
  recognises(head) {
    const text = head.toString("latin1");
    if (isZip(head)) return /_journal\/|header\.json|samples\/|summaries\.json/.test(text);
    return (
      /^\s*\{/.test(text) && /"eval"\s*:\s*\{/.test(text) && /"(run_id|task_id)"\s*:/.test(text)
    );
  },
  async *traces(log, warn) {
    yield* isZip(await logHead(log)) ? archiveTraces(log, warn) : jsonTraces(log, warn);
  },
  alone: {
    async read(part, place) {
      const sample = place.endsWith("#") ? await soleMember(part) : await soleRecord(part);
      return sample === undefined ? undefined : sampleTrace(sample, place, {});
    },
    lacks: ["variant", "scorer", "scorings", "datasetHashes"],
  },
};

function isZip(head: Buffer): boolean {
  return head.toString("latin1", 0, 4) === "PK\x03\x04";
}

async function* archiveTraces(log: Log, warn: Warn): AsyncGenerator<Trace> {
  const packing = await packingOf(log);
  if (packing) {
    const message = `${log.name} is an archive within ${packing}.`;
    throw new GroundsealError("invalid-input", message, `Unpack it once, with \`${packing} -d\`.`);
  }
  let unpacked = 0;
  async function read(member: ZipMember): Promise<unknown> {
    const bytes = await memberBytes(log, member);
    unpacked += bytes.length;
    requireModestExpansion(log, unpacked);
    return parseRecord(bytes.toString(), `${member.name} in ${log.name}`);
  }
  const members = await zipMembers(log, warn);
  const header = members.find(({ name }) => HEADERS.has(name));
  const spec = fieldsOf(fieldsOf(header && (await read(header))).eval);
  for (const member of members.filter(({ name }) => /^samples\/.*\.json$/.test(name)))
    yield { ...sampleTrace(await read(member), `${member.name}#`, spec), bytes: member.whole };
}

async function soleMember(part: Log): Promise<unknown> {
  const [member] = await zipMembers(part, () => undefined);
  return member && parseRecord((await memberBytes(part, member)).toString(), part.name);
}

async function* jsonTraces(log: Log, warn: Warn): AsyncGenerator<Trace> {
  let spec: Fields = {};
  // The pass over the samples warns of a cut, wherever it lies.
  for await (const { value } of jsonItems(log, ["eval"], () => undefined)) {
    spec = { ...fieldsOf(value), ...spec };
  }
  for await (const { value, index, bytes, isCutOff } of jsonItems(log, ["samples"], warn)) {
    yield { ...sampleTrace(value, `/samples/${index}`, spec), bytes, ...(isCutOff && CUT_OFF) };
  }
}
