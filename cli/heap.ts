const LOOK_MILLISECONDS = 200;
const LARGE_PROCESS_BYTES = 300 * 1024 * 1024;
const GROWTH_PERCENT = 25;

/**
 * On a machine with memory to spare, V8 lets a heap grow to four times what is in use before it
 * collects. A large process is made to collect sooner. To set a flag earlier would slow every start,
 * because V8 then refuses its caches of compiled code.
 */
export function keepHeapTight(): void {
  const timer = setInterval(() => {
    if (process.memoryUsage.rss() < LARGE_PROCESS_BYTES) return;
    clearInterval(timer);
    void import("node:v8").then((v8) =>
      v8.setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT}`),
    );
  }, LOOK_MILLISECONDS).unref();
}
