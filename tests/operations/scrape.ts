import { createRequire } from "node:module";

const parse = createRequire(import.meta.url)("parse-prometheus-text-format");

/** Each of groundseal's samples, as `name` or `name/label`. A histogram gives its count. */
export async function scrape(url: string) {
  const text = await (await fetch(`${url}/metrics`)).text();
  const samples = parse(text).flatMap(({ name, metrics }: any) =>
    metrics.map(({ labels = {}, value, count }: any) => [
      [name.replace("groundseal_", ""), ...Object.values(labels)].join("/"),
      Number(value ?? count),
    ]),
  );
  return { text, values: Object.fromEntries(samples) };
}

export async function readiness(url: string) {
  const response = await fetch(`${url}/readyz`);
  return { status: response.status, ...((await response.json()) as object) };
}
