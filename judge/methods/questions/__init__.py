"""The questions method: code cuts out passages, and the judge says yes or no to each."""
