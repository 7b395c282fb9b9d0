import { GroundsealError } from "../core/base/errors.ts";
import { diagnose } from "../core/pipeline/setup.ts";
import { readSettings, STATE_FOLDER, type Workspace } from "../core/base/workspace.ts";
import type { Diagnosis } from "../schemas/doctor.ts";
import type { TemporalDescription } from "../schemas/temporal.ts";
import { cachedBinary, configuredBinary, findBinary, serverVersionOf } from "./server/binary.ts";
import { configuredEndpoint, connectConfigured } from "./server/configured.ts";
import type { Endpoint } from "./server/endpoint.ts";
import { findCondas } from "./server/install.ts";
import type { TemporalPlace } from "./session.ts";

type Origin = Pick<TemporalDescription, "source" | "location">;

export function diagnoseTemporal(workspace: Workspace | undefined): Promise<Diagnosis> {
  return diagnose("temporal", async () => {
    const { source, location, serverVersion, problem } = await describeTemporal({
      stateFolder: workspace?.stateFolder ?? STATE_FOLDER,
      settings: workspace ? (await readSettings(workspace)).temporal : {},
    });
    if (problem) return { state: "problem", detail: problem.message, hint: problem.hint };
    if (serverVersion) return { state: "ok", detail: `server ${serverVersion}, ${location}` };
    const hint = `The first \`groundseal start\` installs it (${source}) at ${location}.`;
    return { state: "note", detail: "not installed yet", hint };
  });
}

/** Where a server would come from. Installs and starts nothing, and reports faults as data. */
export async function describeTemporal(place: TemporalPlace): Promise<TemporalDescription> {
  let origin: Origin = { source: "address", location: "Temporal's configuration" };
  try {
    const endpoint = await configuredEndpoint(place.settings);
    if (endpoint) {
      origin = { source: "address", location: endpoint.options.address };
      return { ...origin, serverVersion: await askVersion(endpoint) };
    }
    origin = { source: "configured", location: configuredBinary(place) ?? "" };
    const binary = await findBinary(place);
    if (!binary) {
      return { source: findCondas().length > 0 ? "conda" : "download", location: cachedBinary() };
    }
    origin = { source: binary.source, location: binary.file };
    return { ...origin, serverVersion: await serverVersionOf(binary.file) };
  } catch (error) {
    if (!(error instanceof GroundsealError)) throw error;
    return { ...origin, problem: { message: error.message, hint: error.hint } };
  }
}

async function askVersion(endpoint: Endpoint): Promise<string> {
  const connection = await connectConfigured(endpoint);
  try {
    return (await connection.workflowService.getSystemInfo({})).serverVersion;
  } finally {
    await connection.close();
  }
}
