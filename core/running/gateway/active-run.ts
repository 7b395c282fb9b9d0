import { setMaxListeners } from "node:events";
import type { Step } from "../../../schemas/transcript.ts";
import type { Pacer, PaceStore } from "../../base/store.ts";
import type { Patience } from "../models/retry.ts";
import { Deadline } from "./deadline.ts";
import { decideEnding, pastLimit, type Ending } from "./ending.ts";
import type { RunConditions, FinishedRun, UnstampedStep } from "./session.ts";
import { ModelCalls } from "./model-calls.ts";
import { watchForPauses } from "./pause.ts";

/** All that the gateway knows of one run under way. */
export class ActiveRun {
  readonly conditions: RunConditions;
  readonly calls = { queries: 0, others: 0 };
  readonly modelCalls = new ModelCalls();
  readonly patience: Patience;
  readonly submission: Promise<string>;

  readonly #pacer: Pacer;
  readonly #deadline: Deadline;
  readonly #startedAt = performance.now();
  readonly #stopping = new AbortController();
  readonly #steps: Step[] = [];
  readonly #underWay = new Set<Promise<unknown>>();
  /** The time that outages took, which says nothing of how fast the agent is. */
  readonly #heldUp = { milliseconds: 0, until: 0 };
  #submission: { answer: string; at: number } | undefined;
  #onSubmit: ((answer: string) => void) | undefined;
  #stop: Ending | undefined;
  #error: { thrown: unknown } | undefined;

  constructor(conditions: RunConditions, pacer: Pacer, store: () => Promise<PaceStore>) {
    this.conditions = conditions;
    this.#pacer = pacer;
    this.submission = new Promise((resolve) => (this.#onSubmit = resolve));
    this.#deadline = new Deadline(conditions.limits.seconds, () =>
      this.stop(pastLimit("time", conditions.limits)),
    );
    this.patience = {
      signal: this.signal,
      store,
      outageSeconds: conditions.outageSeconds ?? 0,
      offClock: (wait) => this.offClock(wait),
      clock: this.#deadline,
      onOutlasted: (from, until) => {
        // Calls that were held up together count once.
        this.#heldUp.milliseconds += Math.max(0, until - Math.max(from, this.#heldUp.until));
        this.#heldUp.until = Math.max(until, this.#heldUp.until);
      },
    };
    setMaxListeners(0, this.signal);
  }

  get signal(): AbortSignal {
    return this.#stopping.signal;
  }

  get submitted(): string | undefined {
    return this.#submission?.answer;
  }

  /** Seconds since the start. */
  now(): number {
    return Math.round(performance.now() - this.#startedAt) / 1000;
  }

  /** Seconds since an earlier `now()`. */
  since(start: number): number {
    return Math.round((this.now() - start) * 1000) / 1000;
  }

  record(unstamped: UnstampedStep, at = Math.max(0, this.since(unstamped.seconds))): void {
    const step = { ...unstamped, at };
    this.#steps.push(step);
    this.conditions.onStep?.(step);
  }

  /** The run is not over until `call` is, so that no step or cost goes unrecorded. */
  async track<Value>(call: Promise<Value>): Promise<Value> {
    this.#underWay.add(call);
    try {
      return await call;
    } finally {
      this.#underWay.delete(call);
    }
  }

  /** Waiting behind other runs is not the agent's doing, so it costs none of its time. */
  offClock<Value>(wait: () => Promise<Value>): Promise<Value> {
    return this.#deadline.excluding(wait());
  }

  async paced<Value>(query: () => Promise<Value>): Promise<Value> {
    const leave = await this.offClock(() => this.#pacer.turn(this.signal));
    return query().finally(leave);
  }

  submit(answer: string): void {
    this.#submission = { answer, at: performance.now() };
    this.#onSubmit?.(answer);
  }

  /** Ends the run with this ending, unless it has ended already. */
  stop(ending: Ending): void {
    if (this.signal.aborted) return;
    this.#stop = ending;
    this.#stopping.abort();
  }

  /** Ends the run with no ending: it was cancelled, or no retry could help. */
  abandon(thrown: unknown): void {
    this.#error ??= { thrown };
    this.#stopping.abort();
  }

  /** Waits for the agent and for every call that it made, and decides how the run ended. */
  async supervise(agent: () => Promise<Ending>): Promise<FinishedRun> {
    const endWatch = watchForPauses();
    const reported = await agent().catch((error: unknown) => {
      // A run that was stopped may throw on its way out.
      if (!this.signal.aborted) this.abandon(error);
      return undefined;
    });
    const seconds = this.since(this.#heldUp.milliseconds / 1000);
    const pausedSeconds = endWatch();
    this.#deadline.end();
    this.#stopping.abort();
    await Promise.allSettled(this.#underWay);

    const ending = reported ?? this.#stop;
    if (this.#error || !ending) throw this.#error?.thrown;
    const seen = {
      stop: this.#stop,
      outage: this.modelCalls.unmendedOutage(this.#submission?.at),
      spoiled: this.modelCalls.lastReplySpoiled(this.#submission?.at),
      remarks: this.modelCalls.remarks,
      submitted: this.submitted,
      pausedSeconds: this.conditions.ignoresPauses ? 0 : pausedSeconds,
    };
    return {
      ending: decideEnding(ending, seen, this.conditions.limits),
      steps: this.#steps.toSorted((left, right) => left.at - right.at),
      seconds,
    };
  }
}
