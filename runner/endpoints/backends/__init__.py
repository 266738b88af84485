"""The ways to reach a model: HTTP, Ollama, litellm, the embedded engine and Dask."""
