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
