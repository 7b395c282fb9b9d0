import { ID_SEPARATOR } from "../engine/engine.ts";

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function quoteText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** SQL ignores letter case in names, so the second of `user` and `User` becomes `User_2`. */
export function distinctNames(names: readonly string[]): string[] {
  const given = new Set(names.map((name) => name.toLowerCase()));
  const used = new Set<string>();
  return names.map((name) => {
    let distinct = name === "" ? "_" : name;
    const isTaken = (): boolean =>
      used.has(distinct.toLowerCase()) || (distinct !== name && given.has(distinct.toLowerCase()));
    for (let number = 2; isTaken(); number++) distinct = `${name}_${number}`;
    used.add(distinct.toLowerCase());
    return distinct;
  });
}

/** An event's id as one text. It is null if any of its fields is. */
export function idText(fields: readonly string[], relation?: string): string {
  const prefix = relation === undefined ? "" : `${quoteName(relation)}.`;
  const values = fields.map((field) => `CAST(${prefix}${quoteName(field)} AS VARCHAR)`);
  return `(${values.join(` || ${quoteText(ID_SEPARATOR)} || `)})`;
}

export function hasIdAmong(fields: readonly string[], ids: readonly string[]): string {
  return `${idText(fields)} IN (${ids.map(quoteText).join(", ")})`;
}
