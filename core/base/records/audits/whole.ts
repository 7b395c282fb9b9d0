// The text of a whole audit, which may take a hundred megabytes, so it is handled line by line.
import { z } from "zod";
import { Audit, Finding, Votes } from "../../../../schemas/audit.ts";
import { parseJson, parseJsonAs } from "../../system/json.ts";

const FINDINGS = '\n  "findings": [';
const END = "\n  ]\n}\n";
const ANSWERS = ',"answers":';
const FINDINGS_A_PART = 1000;
/** Of distinct lists of answers. In free text nearly every case has its own. */
const MOST_SHARED = 20_000;

const Verdict = Finding.omit({ answers: true, council: true });
const Grounds = Finding.pick({ answers: true, council: true }).strict();

interface Schemas {
  head: z.ZodType<Audit>;
  verdict: z.ZodType<z.infer<typeof Verdict>>;
  unheard: z.ZodType;
}

let compiled: Schemas | undefined;

/** Generated code checks several times faster, but zod can generate none for a ruling. */
function compileSchemas(): Schemas {
  const [tasks, votes] = [z.compile(Audit.shape.tasks.unwrap()), z.compile(Votes)];
  return {
    head: Audit.extend({ tasks: tasks.optional(), votes: votes.optional() }),
    verdict: z.compile(Verdict),
    unheard: z.compile(Grounds.omit({ council: true }).strict()),
  };
}

/** One finding on each line: small, and easy to search and to compare. */
export function* formatWhole({
  tasks = [],
  votes,
  findings,
  ...summary
}: Audit): Generator<string> {
  yield `${JSON.stringify(summary, null, 2).slice(0, -2)},\n  "tasks": ${JSON.stringify(tasks)},`;
  if (votes) yield `\n  "votes": ${JSON.stringify(votes)},`;
  yield FINDINGS;
  for (let start = 0; start < findings.length; start += FINDINGS_A_PART) {
    const part = findings.slice(start, start + FINDINGS_A_PART);
    yield (start === 0 ? "" : ",") + part.map((it) => `\n    ${JSON.stringify(it)}`).join(",");
  }
  yield END;
}

/** Nothing if it is no audit. */
export function parseWhole(bytes: Buffer): Audit | undefined {
  const [start, end] = [bytes.indexOf(FINDINGS) + FINDINGS.length, bytes.length - END.length];
  const schemas = (compiled ??= compileSchemas());
  const audit = parseJsonAs(bytes.toString("utf8", 0, start) + END, schemas.head);
  if (!audit || bytes.toString("utf8", end) !== END) return parseJsonAs(bytes.toString(), Audit);
  const parseFinding = findingParser(schemas);
  for (let from = start; from < end;) {
    const to = bytes.indexOf(10, from + 1);
    const finding = parseFinding(bytes.toString("utf8", from, to < end ? to - 1 : end));
    if (!finding) return parseJsonAs(bytes.toString(), Audit);
    audit.findings.push(finding);
    from = to;
  }
  return audit;
}

/** Most findings share their answers with many others. Those are parsed, and held, once. */
function findingParser({ verdict, unheard }: Schemas): (line: string) => Finding | undefined {
  const known = new Map<string, unknown>();

  function groundsIn(text: string): unknown {
    const data = parseJson(`{${text}`);
    const grounds = unheard.safeParse(data).data ?? Grounds.safeParse(data).data;
    if (known.size < MOST_SHARED) known.set(text, grounds);
    return grounds;
  }

  return (line) => {
    const at = line.indexOf(ANSWERS);
    const [head, rest] = [parseJsonAs(`${line.slice(0, at)}}`, verdict), line.slice(at + 1)];
    const grounds = (known.get(rest) ?? groundsIn(rest)) as z.infer<typeof Grounds> | undefined;
    return head && grounds ? Object.assign(head, grounds) : parseJsonAs(line, Finding);
  };
}
