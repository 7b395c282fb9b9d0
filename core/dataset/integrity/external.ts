import picomatch from "picomatch";
import type { EnvironmentFile } from "../../../schemas/environment.ts";

interface Declaration {
  name: string;
  definition: Pick<EnvironmentFile, "external">;
}

/** Tells whether a path in a dataset is declared `external`. A folder stands for all that it holds. */
export function externalMatcher(environments: readonly Declaration[]): (path: string) => boolean {
  const matchers = new Map(
    environments.map(({ name, definition }) => {
      const globs = definition.external.map((glob) => glob.normalize("NFC").replace(/\/+$/, ""));
      return [
        name,
        picomatch(
          globs.flatMap((glob) => [glob, `${glob}/**`]),
          { dot: true },
        ),
      ];
    }),
  );
  return (path) => {
    const [, environment = "", inside = ""] =
      /^([^/]+)\/((?:evidence|hidden)\/.+)$/s.exec(path) ?? [];
    return matchers.get(environment)?.(inside) ?? false;
  };
}
