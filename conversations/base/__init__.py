"""What every layer needs: errors, records, and reading text, JSON and YAML."""
