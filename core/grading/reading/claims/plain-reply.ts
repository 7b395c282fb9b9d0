import { jsonTexts, jsonValues } from "../../../base/reading.ts";
import { plainCharacters } from "../values/kinds.ts";

const MAX_JSON_VALUES = 20;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[ |:-]+$/;
const VALUE_COLUMN = /^\W*(?:values?|details?|findings?|results?|data)?\W*$/i;

/** The reply as lines of prose: JSON and tables become `label: value`, and markup is simplified. */
export function plainReply(reply: string): string {
  const text = plainCharacters(withoutJson(reply.replaceAll("\r", "")))
    .replace(/\bsubmit\[([^\n]{1,2000})\]/gi, "\nFinal answer: $1")
    .replace(/<(?:final_)?answer>\s*/gi, "\nFinal answer: ")
    .replace(
      /\$?\\boxed\{(?:\\text\w{0,2}\{([^{}]{1,2000})\}|([^{}]{1,2000}))\}\$?/g,
      "Final answer: $1$2",
    )
    .replace(/<\/(?:final_)?answer>|<br ?\/?>|<\/?(?:p|li|ul)>/gi, "\n")
    .replace(/<\/?(?:b|strong)>/gi, "**")
    .replace(/<\/?code>/gi, "`")
    // Footnote marks, the marks of a quotation, and full stops that no space follows.
    .replace(/(?<![:\s]|\bis|\bwas) \[\^?\d{1,2}\](?=[.,;]|$)|^\[\^?\d{1,2}\]:? |(?<=\n)> /gm, "")
    .replaceAll("。", ". ")
    .replace(/^ {0,8}```[\w+-]{0,20} *$/gm, "")
    .replace(/\[([^[\]\n]{1,2000})\]\((?:mailto:)?([^\s()]{1,2000})\)/g, linkText)
    .replace(/(?<![\w\\/.-])(_{1,2})([^\s_][^\n]{0,200}?)\1(?![\w\\/]|\.\w)/g, withAsterisks)
    .replace(
      /(?<=[a-z\d])\\(?=_[a-z\d]{1,64}(?![\w\\]))|\\(?=")/gi,
      (escape, at: number, all: string) =>
        /[:\\][^\s]*$/.test(all.slice(Math.max(0, at - 100), at)) && all[at + 1] === "_"
          ? escape
          : "",
    );
  return withoutTables(text.split("\n")).join("\n");
}

/** A link that shows an address is that address. One that shows words has it after them. */
function linkText(_: string, shown: string, target: string): string {
  return /^\S+\.\S+$/.test(shown) ? shown : `${shown} (${target})`;
}

function withAsterisks(_: string, marks: string, inner: string): string {
  const asterisks = "*".repeat(marks.length);
  return asterisks + inner + asterisks;
}

function withoutJson(reply: string): string {
  let text = reply;
  for (const typed of jsonTexts(reply).slice(0, MAX_JSON_VALUES)) {
    const at = text.lastIndexOf(typed);
    // In `C:\temp` as typed, \t is no tab. After a word or a quote, JSON is a command's argument.
    const isData = /(?:^|[\n:`]) *(?:json )?$/.test(text.slice(Math.max(0, at - 20), at));
    const isFootnote = /^\[\d{1,2}\]:? \S/.test(text.slice(at, at + 8));
    if (at < 0 || !isData || isFootnote || /\b[a-z]:\\[a-z]/i.test(typed)) continue;
    const [value] = jsonValues(typed);
    if (value === undefined) continue;
    text = `${text.slice(0, at)}\n${jsonLines(value, "").join("\n")}\n${text.slice(at + typed.length)}`;
  }
  return text;
}

function jsonLines(value: unknown, label: string): string[] {
  const lead = label === "" ? "" : `${label}: `;
  if (typeof value !== "object" || value === null) return [lead + String(value)];
  if (Array.isArray(value)) {
    const isFlat = value.every((item) => typeof item === "string");
    return isFlat ? [lead + value.join(", ")] : value.flatMap((item) => jsonLines(item, label));
  }
  return Object.entries(value).flatMap(([name, member]) => {
    const words = name.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ");
    return jsonLines(member, `${label.slice(-100)} ${words}`.trim());
  });
}

function withoutTables(lines: readonly string[]): string[] {
  let header: string[] | undefined;
  return lines.flatMap((line, at) => {
    if (!line.includes("|")) header = undefined;
    else if (TABLE_RULE.test(line.slice(0, 2000))) return [];
    else if (TABLE_RULE.test(lines[at + 1]?.slice(0, 2000) ?? "")) {
      header = cellsOf(line).map((cell) => cell.slice(0, 100));
      return lines[at + 2]?.includes("|") ? [] : header.join(": ");
    }
    if (!header && !/^\|.*\|$/.test(line)) return line;
    const cells = cellsOf(line);
    if (cells.length === 2 && VALUE_COLUMN.test(header?.[1] ?? "")) return cells.join(": ");
    return cells
      .map((cell, column) => [header?.[column], cell].filter(Boolean).join(": "))
      .join(" · ");
  });
}

function cellsOf(row: string): string[] {
  return row
    .trim()
    .replace(/^\||\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll("\\|", "|"));
}
