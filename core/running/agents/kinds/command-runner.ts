import type { Assignment } from "../../../../schemas/assignment.ts";
import type { Limits } from "../../../../schemas/plan.ts";
import type { CommandVariantFile } from "../../../../schemas/variant.ts";
import { GroundsealError, messageOf } from "../../../base/errors.ts";
import { gatewayAddress, modelUrl, type AgentSession } from "../../gateway/session.ts";
import { harnessFault, pastLimit, type Ending } from "../../gateway/ending.ts";
import type { Model } from "../../models/model.ts";
import { signIn } from "../../models/sign-in.ts";
import { proxyEnvironment } from "../../models/proxy/environment.ts";
import { plural, quote, shellWord } from "../../../base/values.ts";
import type { Agent } from "../agent.ts";
import {
  CHECK_SECONDS,
  chooseLauncher,
  execute,
  executeAlone,
  readSecrets,
  resolveMounts,
  withoutSecrets,
  type CodeFile,
  type Execution,
} from "../../../base/sandbox.ts";
import type { VariantSource } from "../source.ts";

export type CommandRunner = Pick<Agent, "preflight" | "run">;

/** The same on every machine, so that no answer depends on where it was made. */
const LOCALE = { LANG: "C.UTF-8", TZ: "UTC" };
/** Linux takes no longer argument. */
const MAX_ARGUMENT_BYTES = 128 * 1024 - 1;
const IS_RUNNABLE = 'found=$(command -v "$0") && case $found in */*) test -x "$found";; esac';

export async function commandRunner(
  source: VariantSource,
  { command, preflight, ...content }: CommandVariantFile,
  files: readonly CodeFile[],
  models: readonly Model[],
): Promise<CommandRunner> {
  const secrets = readSecrets(source, content.secrets);
  const env = { ...LOCALE, ...content.env, ...secrets };
  const mounts = await resolveMounts(source, content.mounts);
  const launcher = await chooseLauncher(source, mounts);

  /** What a failed check printed, or nothing if it passed. */
  async function complaintOf(check: readonly string[]): Promise<string | undefined> {
    const { exit, output, log } = await executeAlone(launcher, {
      command: check,
      files,
      mounts,
      env,
    });
    if (exit.kind === "exited" && exit.status === 0) return undefined;
    return withoutSecrets(`${output ?? ""}${log}`, secrets)
      .trim()
      .slice(-2000);
  }

  async function attempt(session: AgentSession, line: readonly string[]): Promise<Execution> {
    const { assignment, signal, accept, offClock } = session;
    const route = await offClock(() => launcher({ url: assignment.gateway.url, accept }));
    try {
      const gateway = gatewayAddress(route.url, assignment.gateway.token);
      return await execute(route, {
        ...{ command: line, files, mounts, signal },
        env: { ...modelVariables(gateway, models), ...env, ...gatewayVariables(gateway) },
        input: `${JSON.stringify({ ...assignment, gateway })}\n`,
        maxOutputBytes: assignment.limits.outputBytes,
      });
    } finally {
      route.release();
    }
  }

  return {
    async preflight() {
      for (const model of models) {
        if (model.provider === "bedrock") {
          throw source.invalid(
            ["models"],
            `models: ${model.alias} is on Bedrock, whose API the gateway does not serve to commands`,
          );
        }
        await signIn(model);
      }
      const [program = ""] = command;
      if ((await complaintOf(["/bin/sh", "-c", IS_RUNNABLE, program])) !== undefined) {
        throw source.invalid(
          ["command"],
          `command: a run finds no program ${program}. It has the system's programs, ` +
            "executable `files` (as ./NAME) and what is listed under `mounts`",
        );
      }
      const complaint = preflight && (await complaintOf(preflight));
      if (preflight === undefined || complaint === undefined) return;
      throw new GroundsealError(
        "variant-unready",
        `The preflight of ${source.path} failed: ${preflight.map(shellWord).join(" ")}\n${complaint}`.trim(),
        `It must exit with 0 within ${CHECK_SECONDS} seconds, confined as a run is.`,
      );
    },
    async run(session) {
      const { input } = session.assignment;
      const line = content.inputArgument ? [...command, asArgument(source, input)] : command;
      try {
        const { exit, output, log } = await attempt(session, line);
        const clean = {
          exit,
          output: output && withoutSecrets(output, secrets),
          log: withoutSecrets(log, secrets),
        };
        return { ...endingOf(clean, session.assignment.limits), log: clean.log };
      } catch (error) {
        return harnessFault("start", messageOf(error));
      }
    },
  };
}

/** No retry would help, and the agent is not to blame. */
function asArgument(source: VariantSource, input: string): string {
  const problem = input.includes("\0")
    ? "holds a NUL character"
    : Buffer.byteLength(input) > MAX_ARGUMENT_BYTES &&
      `is over ${plural(MAX_ARGUMENT_BYTES, "byte")}`;
  if (!problem) return input;
  throw source.invalid(
    ["inputArgument"],
    `inputArgument: the task that begins ${quote(input.slice(0, 40))} ${problem}, so it cannot be an argument. Read it from standard input`,
  );
}

function endingOf({ exit, output, log }: Execution, limits: Limits): Ending {
  if (output === undefined) return pastLimit("output", limits);
  if (exit.kind === "not-run") {
    const reason = `The sandbox did not start, or was killed from outside. ${log.slice(-300)}`;
    return harnessFault("start", reason.trim());
  }
  if (exit.status === 0) return { outcome: "answered", output: output.replace(/\r?\n$/, "") };
  const how = typeof exit.status === "number" ? "exited with status" : "was ended by";
  return { outcome: "agent-failure", cause: "crash", reason: `It ${how} ${exit.status}.`, output };
}

function gatewayVariables({ url, mcp, token }: Assignment["gateway"]): Record<string, string> {
  return { GROUNDSEAL_URL: url, GROUNDSEAL_MCP_URL: mcp, GROUNDSEAL_TOKEN: token };
}

/** Where two models would set the same variable, the first one listed does. */
function modelVariables(
  { url, token }: Assignment["gateway"],
  models: readonly Model[],
): Record<string, string> {
  return Object.fromEntries(
    models
      .toReversed()
      .flatMap((model) =>
        Object.entries(proxyEnvironment(model, modelUrl(url, model.alias), token)),
      ),
  );
}
