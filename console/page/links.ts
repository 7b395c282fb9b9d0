export type Query = Record<string, string | number | undefined>;

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  const search = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

const pipeline = (dataset: string): string => `#/d/${encodeURIComponent(dataset)}`;

/** Every address of the page, ready for `href` or `go`. */
export const links = {
  inbox: (): string => "#/",
  pipeline,
  plan: (dataset: string): string => `${pipeline(dataset)}/checkpoint/plan`,
  certificate: (dataset: string, environment: string): string =>
    withQuery(`${pipeline(dataset)}/checkpoint/certify`, { environment }),
  push: (dataset: string): string => `${pipeline(dataset)}/checkpoint/push`,
  checkpoint: (dataset: string): string => `${pipeline(dataset)}/checkpoint`,
  disputes: (dataset: string, query?: Query): string =>
    withQuery(`${pipeline(dataset)}/disputes`, query),
  runs: (dataset: string, query?: Query): string => withQuery(`${pipeline(dataset)}/runs`, query),
  run: (dataset: string, id: string, query?: Query): string =>
    withQuery(`${pipeline(dataset)}/runs/${encodeURIComponent(id)}`, query),
  results: (dataset: string, query?: Query): string =>
    withQuery(`${pipeline(dataset)}/results`, query),
};
