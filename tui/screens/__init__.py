"""One module for each screen, and the dialogs."""
