"""Writes saved answers as an Inspect log, or counts a log's passes, with Inspect's own library."""

import json
import sys
from datetime import datetime, timezone

from inspect_ai.log import (
    EvalConfig,
    EvalDataset,
    EvalLog,
    EvalSample,
    EvalSpec,
    read_eval_log_sample_summaries,
    write_eval_log,
)
from inspect_ai.model import ChatMessageUser, ModelOutput
from inspect_ai.scorer import CORRECT

MODEL = "mockllm/model"


def sample_of(number: int, answer: dict[str, str]) -> EvalSample:
    """It has none of the events that a real run records, which spares Inspect reading them."""
    output = ModelOutput.from_content(MODEL, answer["output"])
    return EvalSample(
        id=number,
        epoch=1,
        input=answer["input"],
        target=answer["expected"],
        messages=[ChatMessageUser(content=answer["input"]), output.message],
        output=output,
    )


def write(log: str, answers: str) -> None:
    with open(answers, encoding="utf-8") as lines:
        samples = [sample_of(number, json.loads(line)) for number, line in enumerate(lines, 1)]
    spec = EvalSpec(
        created=datetime.now(timezone.utc).isoformat(),
        task="bench",
        dataset=EvalDataset(samples=len(samples)),
        model=MODEL,
        config=EvalConfig(),
    )
    write_eval_log(EvalLog(status="success", eval=spec, samples=samples), log)


def count(log: str) -> None:
    scores = [sample.scores["includes"] for sample in read_eval_log_sample_summaries(log)]
    print(sum(score.value == CORRECT for score in scores))


{"write": write, "count": count}[sys.argv[1]](*sys.argv[2:])
