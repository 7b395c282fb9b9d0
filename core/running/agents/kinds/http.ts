import { HttpVariantFile, ServiceReply } from "../../../../schemas/variant.ts";
import { GroundsealError, messageOf } from "../../../base/errors.ts";
import type { AgentSession } from "../../gateway/session.ts";
import { exchange, UNAVAILABLE } from "../../../base/http.ts";
import { jsonText, parseJsonAs } from "../../../base/data.ts";
import { truncate } from "../../../base/values.ts";
import { harnessFault, type Ending } from "../../gateway/ending.ts";
import type { Agent } from "../agent.ts";
import { readSecret } from "../../../base/sandbox.ts";
import { hashedVariant, type VariantSource } from "../source.ts";
import { askService, crashOf, faultOf, MISADDRESSED, type WholeReply } from "./service.ts";

/** An agent that runs as a service. Nothing of it can be hashed but the version that it reports. */
export function loadHttp(source: VariantSource): Agent {
  const { http, family, agentVersion, providers, keyEnv, datasets } = source.read(HttpVariantFile);
  const url = new URL(http);
  if (url.username || url.password) {
    throw source.invalid(["http"], "http: must hold no password; use `keyEnv`");
  }
  const parts = { url: url.href, code: agentVersion };
  const headers = (): Record<string, string> =>
    keyEnv ? { authorization: `Bearer ${readSecret(source, keyEnv)}` } : {};
  const unready = (problem: string, hint: string): GroundsealError =>
    new GroundsealError("variant-unready", `The agent at ${http} ${problem}.`, hint);
  const mismatch = (version: string): string =>
    `reports version ${truncate(version, 100)}, and ${source.path} declares ${agentVersion}`;

  async function preflight(): Promise<void> {
    const request = { headers: headers(), maxBytes: 1 << 20, seconds: 30 };
    const { body } = await exchange(url, request).catch((error: unknown) => {
      throw unready(`cannot be reached: ${messageOf(error)}`, `Start it, or edit ${source.path}.`);
    });
    const version = parseJsonAs(body ?? "", ServiceReply)?.version ?? agentVersion;
    if (version === agentVersion) return;
    throw unready(mismatch(version), "Set `agentVersion` to it. Its runs then start afresh.");
  }

  function endingOf(exchanged: WholeReply): Ending {
    const { status, body } = exchanged;
    const reply = parseJsonAs(body, ServiceReply);
    if (reply && reply.version !== agentVersion) {
      return harnessFault("version", `It ${mismatch(reply.version)}.`);
    }
    if (!reply && UNAVAILABLE.includes(status)) return faultOf(exchanged);
    if (!reply && (status < 400 || MISADDRESSED.includes(status))) {
      throw unready(
        `replied with status ${status} and no version`,
        `It must reply {"version": …, "answer": …}. Check \`http\` and \`keyEnv\` in ${source.path}.`,
      );
    }
    if (reply && status < 300) return { outcome: "answered", output: jsonText(reply.answer ?? "") };
    return crashOf(exchanged);
  }

  function run(session: AgentSession): Promise<Ending> {
    const request = { headers: headers(), body: JSON.stringify(session.assignment) };
    return askService(url, request, session, endingOf);
  }

  const variant = hashedVariant({ name: source.name, family, kind: "http", parts });
  return { variant, models: [], providers, datasets, preflight, run };
}
