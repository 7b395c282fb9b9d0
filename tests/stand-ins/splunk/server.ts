// A stand-in for the search endpoints of Splunk's REST API, written from its reference.
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { SearchError, type Row } from "./expressions.ts";
import { check, execute, type Context } from "./spl.ts";
import { timeOf } from "./terms.ts";

export const SPLUNK_TOKEN = "eyJraWQiOiJzcGx1bmsuc2VjcmV0In0.stand-in";
export const SPLUNK_LOGIN = { username: "reader", password: "correct horse battery" };

export interface Message {
  type: "FATAL" | "ERROR" | "WARN" | "INFO";
  text: string;
}

export interface Answer {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

/** How a job goes, where that is not the usual way. */
export interface Fate {
  /** One for each request for its status. The last stays, and "" is a 204 reply. */
  states?: string[];
  messages?: Message[];
  /** Properties of its status, such as `isFinalized`. */
  content?: object;
}

interface Job extends Required<Fate> {
  rows: Row[];
}

export interface SplunkOptions {
  /** Events by index. `_time` is an ISO time, and `_raw` is by default the event as JSON. */
  indexes?: Record<string, Row[]>;
  macros?: Record<string, string>;
  savedSearches?: Record<string, string>;
  /** The server's `maxresultrows`. */
  pageCap?: number;
  tls?: { key: string; cert: string };
}

const problem = (status: number, type: Message["type"], text: string): Answer => ({
  status,
  body: { messages: [{ type, text }] },
});

function eventsOf(indexes: Record<string, Row[]>) {
  const events = Object.entries(indexes).flatMap(([index, rows]) =>
    rows.map(({ _time, ...fields }) => ({
      _raw: JSON.stringify(fields),
      host: "collector",
      source: `${index}.json`,
      sourcetype: "_json",
      ...fields,
      index,
      _time: Date.parse(_time) / 1000,
      _indextime: Date.parse(_time) / 1000,
    })),
  );
  return events.sort((left, right) => right._time - left._time);
}

/** Every value is text, or a list of texts, and a null is left out. */
function shown(row: Row) {
  const asText = (name: string, value: any) =>
    name === "_time" ? new Date(value * 1000).toISOString().replace("Z", "+00:00") : String(value);
  const present = Object.entries(row).filter(([, value]) => value != null);
  return Object.fromEntries(
    present.map(([name, value]) => {
      const texts = [value].flat().map((item) => asText(name, item));
      return [name, texts.length === 1 ? texts[0] : texts];
    }),
  );
}

export async function startSplunk({ tls, ...given }: SplunkOptions = {}) {
  /** Tests may change all of this between requests. */
  const state = {
    indexes: {} as Record<string, Row[]>,
    macros: {} as Record<string, string>,
    savedSearches: {} as Record<string, string>,
    pageCap: 50_000,
    ...given,
    /** Given in place of the next answers. */
    interruptions: [] as Answer[],
    /** Of the next jobs. */
    fates: [] as Fate[],
    /** The parameters of each job that was asked for. */
    dispatched: [] as Record<string, string>[],
    requests: [] as string[],
    /** Those that were not cancelled. */
    jobs: new Map<string, Job>(),
  };

  function dispatch(form: URLSearchParams): Answer {
    state.dispatched.push(Object.fromEntries(form));
    const search = form.get("search") ?? "";
    const job: Job = { rows: [], messages: [], content: {}, states: ["RUNNING", "DONE"] };
    let isChecked = false;
    try {
      const now = timeOf(form.get("now") ?? "now", Date.now() / 1000);
      const earliest = timeOf(form.get("earliest_time") ?? "0", now);
      const latest = form.has("latest_time") ? timeOf(form.get("latest_time")!, now) : Infinity;
      const events = eventsOf(state.indexes);
      const context: Context = { ...state, events, now, range: { earliest, latest } };
      check(search, context);
      isChecked = true;
      job.rows = execute(search, context).slice(0, Number(form.get("max_count") ?? 10_000));
    } catch (error) {
      if (!(error instanceof SearchError)) throw error;
      if (!isChecked) return problem(400, "FATAL", error.message);
      job.states = ["PARSING", "FAILED"];
      job.messages = [{ type: "FATAL", text: error.message }];
    }
    const sid = `1700000000.${state.dispatched.length}`;
    state.jobs.set(sid, { ...job, ...state.fates.shift() });
    return { status: 201, body: { sid } };
  }

  function statusOf(sid: string, job: Job): Answer {
    const dispatchState = job.states[0]!;
    if (job.states.length > 1) job.states = job.states.slice(1);
    if (dispatchState === "") return { status: 204 };
    const isDone = ["DONE", "FAILED"].includes(dispatchState);
    const content = {
      sid,
      dispatchState,
      isDone,
      isFailed: dispatchState === "FAILED",
      isFinalized: false,
      isZombie: false,
      resultCount: isDone ? job.rows.length : 0,
      messages: isDone ? job.messages : [],
      ...job.content,
    };
    return { status: 200, body: { entry: [{ name: sid, content }] } };
  }

  function page<Item>(items: Item[], form: URLSearchParams, usual: number) {
    const offset = Number(form.get("offset") ?? 0);
    const count = Math.min(Number(form.get("count") ?? usual) || Infinity, state.pageCap);
    return { offset, items: items.slice(offset, offset + count) };
  }

  function resultsOf(job: Job, form: URLSearchParams): Answer {
    if (job.states[0] !== "DONE") return { status: 204 };
    const { offset, items } = page(job.rows, form, 100);
    const fields = [...new Set(items.flatMap(Object.keys))].map((name) => ({ name }));
    const body = { preview: false, init_offset: offset, messages: [], results: items.map(shown) };
    return { status: 200, body: { ...body, ...(items.length > 0 && { fields }) } };
  }

  function macrosOf(form: URLSearchParams): Answer {
    const all = Object.entries(state.macros);
    const { offset, items } = page(all, form, 30);
    const entry = items.map(([name, definition]) => ({
      name,
      content: { definition, disabled: false },
    }));
    return { status: 200, body: { entry, paging: { total: all.length, offset } } };
  }

  function answer(method: string, path: string, form: URLSearchParams): Answer {
    if (form.get("output_mode") !== "json") return { status: 200, body: "<response/>" };
    const route = `${method} ${path.replace(/^\/(services|servicesNS\/[^/]+\/search)\//, "")}`;
    if (route === "GET configs/conf-macros") return macrosOf(form);
    if (route === "POST search/v2/jobs") return dispatch(form);
    const [, sid, rest = ""] = /^\w+ search\/v2\/jobs\/([^/]+)(.*)$/.exec(route) ?? [];
    if (!sid) return problem(404, "ERROR", "Not Found");
    const job = state.jobs.get(sid);
    if (!job) return problem(404, "FATAL", "Unknown sid.");
    if (method + rest === "GET") return statusOf(sid, job);
    if (method + rest === "GET/results") return resultsOf(job, form);
    if (method + rest !== "POST/control" || form.get("action") !== "cancel") {
      return problem(405, "FATAL", "The method is not allowed.");
    }
    state.jobs.delete(sid);
    return problem(200, "INFO", "Search job cancelled.");
  }

  const login = Buffer.from(Object.values(SPLUNK_LOGIN).join(":")).toString("base64");
  const accepted = [`Bearer ${SPLUNK_TOKEN}`, `Basic ${login}`];
  const listener: RequestListener = async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, "http://localhost");
    const form =
      request.method === "POST" ? new URLSearchParams(await text(request)) : searchParams;
    state.requests.push(`${request.method} ${request.url}`);
    const { status, body, headers } =
      state.interruptions.shift() ??
      (accepted.includes(request.headers.authorization ?? "")
        ? answer(request.method!, pathname, form)
        : problem(401, "WARN", "call not properly authenticated"));
    response.writeHead(status, { "content-type": "application/json; charset=UTF-8", ...headers });
    response.end(typeof body === "object" ? JSON.stringify(body) : body);
  };
  const server = tls ? createTlsServer(tls, listener) : createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(state, {
    url: `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  });
}

export type SplunkStandIn = Awaited<ReturnType<typeof startSplunk>>;
