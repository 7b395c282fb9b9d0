import { useEffect, useState } from "react";

const TYPING_PAUSE_MILLISECONDS = 300;

/** Whether a value has stayed the same for a pause in typing. */
export function useSettled(value: unknown): boolean {
  const now = JSON.stringify(value);
  const [settled, setSettled] = useState(now);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(now), TYPING_PAUSE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [now]);
  return settled === now;
}
