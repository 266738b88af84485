"""`tooljudge serve`: HTTP in front of the Evaluator. docs/api.md describes it."""
