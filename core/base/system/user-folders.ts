import { homedir } from "node:os";
import { join } from "node:path";

function userFolder(variable: string, fallback: string): string {
  return join(process.env[variable] || join(homedir(), fallback), "groundseal");
}

export function userConfigFolder(): string {
  return userFolder("XDG_CONFIG_HOME", ".config");
}

export function userCacheFolder(): string {
  return userFolder("XDG_CACHE_HOME", ".cache");
}
