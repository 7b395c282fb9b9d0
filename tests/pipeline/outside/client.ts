import { CaseListing, OpenedRun, RunResult } from "../../../schemas/outside.ts";

export async function send(url: string, token: string, body?: unknown) {
  const response = await fetch(url, {
    headers: { authorization: `Bearer ${token}` },
    ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
  });
  return { status: response.status, json: (await response.json()) as any };
}

/** An outside harness. A reply that has more or less than its schema says fails the test. */
export function clientOf({ url, token }: { url: string; token: string }) {
  const ask = (path: string, body?: unknown) => send(url + path, token, body);
  const resultAt = async (path: string, body: object) => {
    const { json } = await ask(path, body);
    RunResult.strict().parse(json.error ? json.error.message : json);
    return json as RunResult;
  };
  async function open(id: string, round = 1) {
    const slot = { case: id, round };
    const opened = OpenedRun.strict().parse((await ask("/runs/open", slot)).json);
    const { gateway } = opened.assignment;
    return {
      ...opened,
      tool: (name: string, input = {}) =>
        send(`${gateway.url}/tools/${name}`, gateway.token, input),
      end: (told = {}) => resultAt("/runs/end", { ...slot, ...told }),
    };
  }
  return {
    ask,
    open,
    list: async () => CaseListing.strict().parse((await ask("/cases")).json),
    result: (id: string, round = 1) => resultAt("/runs/result", { case: id, round }),
  };
}
