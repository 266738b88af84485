"""The data of a report, before it is put into words."""
