"""What the stored scores show: statistics, comparisons and the figures of a report."""
