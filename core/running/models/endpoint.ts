import type { Model } from "./model.ts";

const DEFAULT_TIMEOUT_SECONDS = 240;

/** The URL that a provider's routes hang from. People write it with or without the version. */
export function apiRoot({ provider, baseUrl, apiVersion }: Model): string {
  const given = baseUrl?.replace(/\/+$/, "");
  switch (provider) {
    case "anthropic":
      return withVersion(given ?? "https://api.anthropic.com", "v1");
    case "google":
      return withVersion(given ?? "https://generativelanguage.googleapis.com", "v1beta");
    case "azure":
      return `${given?.replace(/(\/openai)?(\/v1)?$/, "") ?? ""}/openai${apiVersion ? "" : "/v1"}`;
    case "openai":
    case "openai-compatible":
      return given ?? "https://api.openai.com/v1";
  }
}

function withVersion(url: string, version: string): string {
  return /\/v\d\w*$/.test(url) ? url : `${url}/${version}`;
}

export function keyHeader({ provider }: Model, key: string | undefined): Record<string, string> {
  if (key === undefined) return {};
  if (provider === "anthropic") return { "x-api-key": key };
  if (provider === "google") return { "x-goog-api-key": key };
  if (provider === "azure") return { "api-key": key };
  return { authorization: `Bearer ${key}` };
}

export function silenceLimitSeconds(model: Model): number {
  return model.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
}
