/** What a cell holds. Scalars stay text, exactly as typed; a literal is JSON's number or keyword. */
export type Value =
  { kind: "text" | "literal"; text: string } | { kind: "list"; items: Value[] } | Mapping;

export interface Mapping {
  kind: "mapping";
  line: number;
  entries: Map<string, Value>;
}

export const JSON_LITERAL = /^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)$/;

/** A scalar as typed, `null` as nothing, and a list or mapping as compact JSON. */
export function textOf(value: Value): string {
  if (value.kind === "text") return value.text;
  const json = jsonOf(value);
  return json === "null" ? "" : json;
}

function jsonOf(value: Value): string {
  switch (value.kind) {
    case "text":
      return JSON.stringify(value.text);
    case "literal":
      return value.text;
    case "list":
      return `[${value.items.map(jsonOf).join(",")}]`;
    case "mapping": {
      const members = [...value.entries].map(
        ([name, member]) => `${JSON.stringify(name)}:${jsonOf(member)}`,
      );
      return `{${members.join(",")}}`;
    }
  }
}
