import type { TraceFormat } from "../format.ts";
import { labelOf } from "../json/fields.ts";
import { sessionTraces } from "../session.ts";
import { ClaudeSession } from "./claude-session.ts";

const MARKS = [
  /"(parentUuid|leafUuid|isSidechain|parent_tool_use_id)"\s*:/,
  /"type"\s*:\s*"(queue-operation|file-history-snapshot)"/,
  /"type"\s*:\s*"(system|result)"\s*,\s*"subtype"\s*:/,
  /"type"\s*:\s*"(user|assistant)"\s*,\s*"message"\s*:\s*\{/,
];

/** Claude Code's session files, and what `--output-format stream-json` or `json` prints. */
export const claudeCode: TraceFormat = {
  recognises: (head) => MARKS.some((mark) => mark.test(head.toString())),
  traces: (log, warn) =>
    sessionTraces(log, warn, {
      // Only streams have this key. A session file is one run, though resuming changes its id.
      idOf: ({ fields }) => ("sessionId" in fields ? undefined : labelOf(fields.session_id)),
      read: (records) => new ClaudeSession(records),
    }),
};
