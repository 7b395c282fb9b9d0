// Apart from text.ts, which needs Node, so that the console's page can use it too.
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? one : many}`;
}
