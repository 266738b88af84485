"""What a report says, as blocks of plain text."""
