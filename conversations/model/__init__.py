"""The records of a conversation: its scenario, its messages and its transcript."""
