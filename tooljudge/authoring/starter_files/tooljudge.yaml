# Run with: tooljudge run MODEL --config tooljudge.yaml
# Paths are relative to this file. Models on the command line replace those listed here.
suites: [suite.yaml]
protocol: auto
trials: 1

# models: [gemma3:4b, gemma3:4b-it-qat]
# judges: [gemma3:27b]                  # Without a judge, the rules alone give the scores.
# tester: none                          # The default is the first judge.
# base_url: http://localhost:8080/v1    # The default is Ollama.
# variants: [masked, irrelevant, crowded, flaky]
# rubrics: [my-rubric.yaml]
