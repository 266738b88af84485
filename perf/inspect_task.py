"""The job as an Inspect AI task. It runs in Inspect's own environment."""

import json

import job
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import model_graded_qa
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import Tool, tool


@tool
def get_order() -> Tool:
    async def execute(order_id: str) -> str:
        """Look up an order by its id.

        Args:
            order_id: The order's id.
        """
        return json.dumps(job.RESULT)

    return execute


@task
def orders(scenarios: int) -> Task:
    return Task(
        dataset=[Sample(input=job.question(n), target=job.ANSWER) for n in range(scenarios)],
        solver=[use_tools(get_order()), generate()],
        scorer=model_graded_qa(include_history=True),
    )
