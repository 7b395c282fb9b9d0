import type { TraceFormat } from "../format.ts";
import { fieldsOf, labelOf } from "../json/fields.ts";
import type { LogRecord } from "../json/log-records.ts";
import { sessionTraces, type Session } from "../session.ts";
import { readExecEvents } from "./exec-events.ts";
import { readExecMessages } from "./exec-messages.ts";
import { Rollout } from "./rollout.ts";

const EXEC_EVENT = /^(thread|session|turn|item)\./;
const MARKS = [
  /"type"\s*:\s*"(session_meta|response_item|event_msg|turn_context)"/,
  /"type"\s*:\s*"(thread\.started|turn\.started|item\.completed)"/,
  /"record_type"\s*:\s*"state"/,
  /^\{"id":\s*"[\da-f-]{36}",\s*"timestamp":\s*"[^"]+",\s*"instructions":/,
  /"id"\s*:\s*"\d*"\s*,\s*"msg"\s*:\s*\{\s*"type"/,
];

/** Codex's rollout files, and what `codex exec --json` prints. */
export const codex: TraceFormat = {
  recognises: (head) => MARKS.some((mark) => mark.test(head.toString())),
  traces: (log, warn) =>
    sessionTraces(log, warn, {
      idOf: ({ fields }) => labelOf(fields.thread_id ?? fields.session_id),
      read,
    }),
};

function read(records: LogRecord[]): Session {
  if (records.some(({ fields }) => fieldsOf(fields.msg).type)) return readExecMessages(records);
  const isExec = records.some(({ fields }) => EXEC_EVENT.test(labelOf(fields.type) ?? ""));
  return isExec ? readExecEvents(records) : new Rollout(records);
}
