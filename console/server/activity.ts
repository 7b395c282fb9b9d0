import type { Activity } from "../../schemas/console/session.ts";
import type { Listener } from "../../temporal/link.ts";

const MOST_NOTICES = 20;
/** Work in progress repeats its line, and says nothing when it ends. */
const PROGRESS_MILLISECONDS = 3000;

/** Keeps what the pipeline says for the page, and passes its notices on. */
export function trackActivity({ onNotice, onStanding }: Listener): {
  activity: Readonly<Activity>;
  listener: Listener;
} {
  const activity: Activity = { progress: null, notices: [] };
  const lapse = setTimeout(() => (activity.progress = null), PROGRESS_MILLISECONDS).unref();
  return {
    activity,
    listener: {
      onStanding,
      onProgress(text) {
        activity.progress = text;
        lapse.refresh();
      },
      onNotice(text) {
        const others = activity.notices.filter((notice) => notice !== text);
        activity.notices = [...others, text].slice(-MOST_NOTICES);
        onNotice?.(text);
      },
    },
  };
}
