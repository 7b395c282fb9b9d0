import type { QueryResult } from "../../../../schemas/query.ts";

export type Column = QueryResult["columns"][number];

/** The members of a type that DuckDB writes as `STRUCT(a BIGINT, "b c" VARCHAR[])`, if it is one. */
export function structMembers(type: string): Column[] | undefined {
  const inner = /^STRUCT\((.*)\)$/s.exec(type)?.[1];
  if (inner === undefined) return undefined;
  const members: Column[] = [];
  let depth = 0;
  let member: Column | undefined;
  for (const [token] of inner.matchAll(/"(?:[^"]|"")*"|'(?:[^']|'')*'|[(),]|[^"'(),\s]+/g)) {
    if (member === undefined) {
      member = { name: token.replace(/^"|"$/g, "").replaceAll('""', '"'), type: "" };
      members.push(member);
    } else if (token === "," && depth === 0) {
      member = undefined;
    } else {
      depth += Number(token === "(") - Number(token === ")");
      const isGlued = member.type === "" || /^[()[]/.test(token);
      member.type += isGlued ? token : ` ${token}`;
    }
  }
  return members;
}
