"""Runs and their evidence, in one SQLite file. migrations.py has the schema.

- `runs` has each run's setup as JSON: its command, models, digests, settings and rubrics.
- `scenarios` has each scenario as it was played, once for all runs.
- `conversations` has a row for each model, scenario and trial, with all that a score table needs.
  Rows that are `set_aside` count for nothing until `resume`.
- `transcripts` has the messages, and the rules' findings.
- `verdicts` has every verdict. Those of an earlier rubric text or build are not `in_force`.
- `overrides` and `labels` have what a person said of a rubric, and of a whole conversation.
- `audits` has each check and audit of a judge, and `label_audits` those against labels.
- `journal` and `audit_journal` have the replies of unfinished work.
"""

from tooljudge.store.database import StoreError
from tooljudge.store.writer import Store

__all__ = ["Store", "StoreError"]
