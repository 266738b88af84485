"""What the stored scores show: statistics, comparisons and the summary behind a report."""
