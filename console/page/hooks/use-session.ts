import { createContext, use } from "react";
import type { OutputOf } from "../../../schemas/console/routes.ts";

export type Session = OutputOf<"GET /api/session">;

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("A view was shown outside the shell.");
  return session;
}
