"""`tooljudge serve`: HTTP in front of the Evaluator. docs/service.md describes it."""
