import type { LexRule } from "../../base/data.ts";

/** Any text can be split by these. `scan` refuses what Kusto might split in another way. */
export const KQL_LEXEMES: readonly LexRule[] = [
  // What cannot be seen counts as space, so that it hides no keyword.
  ["space", /[\s\p{Z}\p{Cc}\p{Cf}]+/uy],
  ["comment", /\/\/[^\n]*/y],
  ["string", /```(.*?)```/sy],
  // In the verbatim form a quote is doubled, and a backslash is itself.
  ["string", /@"([^"\n]*(?:""[^"\n]*)*)"/y],
  ["string", /@'([^'\n]*(?:''[^'\n]*)*)'/y],
  ["string", /"([^"\\\n]*(?:\\.[^"\\\n]*)*)"/y],
  ["string", /'([^'\\\n]*(?:\\.[^'\\\n]*)*)'/y],
  ["unclosed", /```.*|["']/sy],
  ["number", /\.?\d+/y],
  ["name", /[\p{L}_$][\p{L}\p{N}_]*/uy],
];
