import type { Assignment } from "../../../schemas/assignment.ts";

export function gatewayAddress(url: string, token: string): Assignment["gateway"] {
  return { url, mcp: `${url}/mcp`, token };
}

export function modelUrl(gatewayUrl: string, alias: string): string {
  return `${gatewayUrl}/models/${encodeURIComponent(alias)}`;
}
