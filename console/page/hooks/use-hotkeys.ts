import { useEffect } from "react";

/** By `KeyboardEvent.key`, such as `j`, `?` or `Escape`. `mod+Enter` means Ctrl or ⌘. */
export type Hotkeys = Partial<Record<string, () => void>>;

/** Only Escape and `mod+` keys work while a person types, and none while a dialog is open. */
export function useHotkeys(hotkeys: Hotkeys, { inDialog = false } = {}): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.defaultPrevented || event.isComposing || event.altKey) return;
      if (inDialog !== (document.querySelector("dialog[open]") !== null)) return;
      const hasModifier = event.ctrlKey || event.metaKey;
      const action = hotkeys[hasModifier ? `mod+${event.key}` : event.key];
      if (!action || (!hasModifier && belongsToControl(event))) return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [hotkeys, inDialog]);
}

function belongsToControl({ key, target }: KeyboardEvent): boolean {
  if (key === "Escape" || !(target instanceof Element)) return false;
  if (key === "Enter" || key === " ")
    return target.matches("a, button, summary, input, select, textarea");
  return target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
}
