"""WildToolBench."""

from tooljudge.rubrics.benchmarks.definition import PublicBenchmark
from tooljudge.rubrics.benchmarks.wildtoolbench import read, score

BENCHMARK = PublicBenchmark(
    name="wildtoolbench",
    title="WildToolBench",
    scorer=score.SCORER,
    read_cases=read.read_cases,
    case_keys=[{"english_tasks"}, {"english_answer_list"}, {"tasks", "answer_list"}],
    libraries=["jieba"],
)
